#pragma once

#include <string>
#include <vector>

#include "cli/screens/alloc_screens.hpp"
#include "cli/screens/job_screens.hpp"
#include "store/store.hpp"

// From what the data dir holds to what the screens show.
namespace cli {

// An allocation with all that is stored about it, as of one moment.
struct AllocRecord {
  model::Alloc alloc;
  model::JobVersion version;
  std::vector<store::StoredEvent> events;
  std::string node_id;

  [[nodiscard]] const jobspec::Group& group() const;
};
// Call it in the snapshot in which the allocation was read.
[[nodiscard]] AllocRecord read_record(store::Store& store, model::Alloc alloc);

// With its tasks in the order in which they run, and no resource use.
[[nodiscard]] AllocView alloc_view(const AllocRecord& record);
[[nodiscard]] std::vector<CheckView> check_views(const AllocRecord& record);
[[nodiscard]] std::vector<AllocLine> alloc_lines(const std::vector<model::Alloc>& allocs,
                                                 const std::string& node_id);

[[nodiscard]] JobLine job_line(const store::JobSummary& job);
[[nodiscard]] JobView job_view(store::Store& store, const model::JobState& job);

}  // namespace cli
