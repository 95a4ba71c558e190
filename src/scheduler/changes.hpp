#pragma once

#include <optional>
#include <string>

#include "jobspec/job.hpp"

// What an edit means for the tasks that are running.
namespace scheduler {

struct GroupEdit {
  const jobspec::Job& old_job;
  const jobspec::Group& old_group;
  const jobspec::Job& new_job;
  const jobspec::Group& new_group;

  // Whether a process started for `before` would differ from one started for `after`.
  [[nodiscard]] bool changes_task(const jobspec::Task& before, const jobspec::Task& after) const;
  // What restarting tasks cannot bring about, such as "its network changed".
  [[nodiscard]] std::optional<std::string> why_not_in_place() const;
};

// Whether a plain update replaces the group's allocations. Otherwise they only get the new version.
[[nodiscard]] bool needs_replacement(const jobspec::Job& old_job, const jobspec::Group& old_group,
                                     const jobspec::Job& new_job, const jobspec::Group& new_group);

}  // namespace scheduler
