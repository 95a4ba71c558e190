#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cli/logs/log.hpp"
#include "store/store.hpp"

namespace cli {

// One task of one allocation, as a reader of its events and logs knows it.
struct Member {
  std::string alloc_id;
  std::string alloc_name;
  std::string job_id;
  std::string label;            // As short as the job allows: "web", or "front[2].web". Printable.
  std::size_t label_width = 0;  // Of the longest in its job.
  std::size_t number = 0;       // For its colour.
  std::shared_ptr<const jobspec::Task> spec;
  std::string logs_folder;

  [[nodiscard]] Log log(store::Stream stream) const { return {logs_folder, *spec, stream}; }
};

// Finds the members of a job and its children, reading each version from the store once.
class Roster {
 public:
  Roster(store::Store& store, std::string job_id) : store_(store), job_id_(std::move(job_id)) {}

  // Saves reading a version that the caller has at hand.
  void remember(int version, std::shared_ptr<const jobspec::Job> spec);
  // In the order of its tasks. None if the job has been purged.
  [[nodiscard]] std::vector<Member> members_of(const model::Alloc& alloc);

 private:
  struct Version {
    std::shared_ptr<const jobspec::Job> spec;
    std::size_t label_width = 0;
  };

  Version version_of(const model::Alloc& alloc);

  store::Store& store_;
  std::string job_id_;
  std::map<int, Version> versions_;
  std::size_t count_ = 0;
};

// Those since the job was last submitted anew, replaced ones included. Oldest first.
[[nodiscard]] std::vector<model::Alloc> allocs_of_this_life(store::Store& store,
                                                            const model::JobState& job);

}  // namespace cli
