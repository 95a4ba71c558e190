#pragma once

#include <optional>

#include "health/probe.hpp"
#include "setup/task_context.hpp"
#include "store/store.hpp"
#include "supervisor/errand.hpp"

namespace supervisor {

// A worker's view of its subject, as it was stored when the worker began.
struct Assignment {
  explicit Assignment(const Subject& subject);

  [[nodiscard]] const model::Alloc& alloc() const { return job.allocs.front(); }
  [[nodiscard]] const jobspec::Group& group() const { return job.group_of(alloc()); }
  // Throws if there is none.
  [[nodiscard]] const jobspec::Task& task(const std::string& name) const;
  [[nodiscard]] setup::TaskContext context(const jobspec::Task* task) const;
  // Runs a command where the task runs.
  [[nodiscard]] health::Probe command_probe(const jobspec::Task& task,
                                            const jobspec::Strings& command,
                                            model::Duration timeout) const;

  setup::Host host;
  model::JobState job;  // With only the one allocation, and its version.
};

[[nodiscard]] health::Probe readiness_probe(const Assignment& assignment,
                                            const jobspec::Task& task);
[[nodiscard]] health::Probe check_probe(const Assignment& assignment,
                                        const model::CheckState& check);

}  // namespace supervisor
