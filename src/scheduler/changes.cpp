#include "scheduler/changes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace scheduler {
namespace {

// As far as its process can tell: without what only runner acts on, and with inherited meta.
jobspec::Task as_started(jobspec::Task task, const jobspec::Group& group, const jobspec::Job& job) {
  task.meta.insert(group.meta.begin(), group.meta.end());
  task.meta.insert(job.meta.begin(), job.meta.end());
  task.leader = false;
  task.restart = {};
  task.kill_signal = 0;
  task.kill_timeout = task.shutdown_delay = {};
  task.services.clear();
  return task;
}

}  // namespace

bool GroupEdit::changes_task(const jobspec::Task& before, const jobspec::Task& after) const {
  return as_started(before, old_group, old_job) != as_started(after, new_group, new_job);
}

std::optional<std::string> GroupEdit::why_not_in_place() const {
  if (old_job.name_space != new_job.name_space) return "the job's namespace changed";
  if (old_group.network != new_group.network) return "its network changed";
  if (old_group.volumes != new_group.volumes) return "its volumes changed";
  if (old_group.ephemeral_disk != new_group.ephemeral_disk) return "its ephemeral_disk changed";
  for (const jobspec::Task& before : old_group.tasks) {
    const jobspec::Task* after = new_group.find_task(before.name);
    if (after == nullptr) return fmt::format("task \"{}\" was removed", before.name);
    const auto changed = [&](std::string_view what) {
      return fmt::format("the {} of task \"{}\" changed", what, before.name);
    };
    if (before.driver != after->driver) return changed("driver");
    if (before.lifecycle.hook != after->lifecycle.hook) return changed("lifecycle hook");
    if (before.logs.max_file_size_mb != after->logs.max_file_size_mb)
      return changed("log file size");
  }
  return std::nullopt;
}

bool needs_replacement(const jobspec::Job& old_job, const jobspec::Group& old_group,
                       const jobspec::Job& new_job, const jobspec::Group& new_group) {
  const GroupEdit edit{old_job, old_group, new_job, new_group};
  return edit.why_not_in_place() ||
         std::ranges::any_of(new_group.tasks, [&](const jobspec::Task& after) {
           const jobspec::Task* before = old_group.find_task(after.name);
           return before == nullptr || edit.changes_task(*before, after);
         });
}

}  // namespace scheduler
