#pragma once

#include "jobspec/job.hpp"
#include "jobspec/resolve/settings.hpp"

// From the job as written to the job as it runs.
namespace jobspec {

// Checks nothing: a value that makes no sense gives some value of its type.
[[nodiscard]] Job resolve(Block job);

[[nodiscard]] Task resolve_task(const Settings& task, const Settings& group, const Settings& job);

// `task` is empty for a group's service.
[[nodiscard]] Service resolve_service(const Settings& service, const Settings& job,
                                      std::string_view group, std::string_view task);

[[nodiscard]] Lifecycle resolve_lifecycle(const Settings& task);
[[nodiscard]] int resolve_count(const Settings& group);

// The group's network blocks, then those of its tasks' resources.
[[nodiscard]] std::vector<Settings> networks_of(const Settings& group);

}  // namespace jobspec
