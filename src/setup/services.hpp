#pragma once

#include <vector>

#include "model/catalog.hpp"
#include "setup/task_context.hpp"

namespace setup {

// Throws if a service or a check of the allocation names an address that cannot exist.
void check_service_addresses(const Host& host, const model::JobState& job,
                             const model::Alloc& alloc);

// What one task, or with none the group, puts in the registry.
[[nodiscard]] std::vector<model::ServiceInstance> instances_of(const Host& host,
                                                               const model::JobState& job,
                                                               const model::Alloc& alloc,
                                                               const jobspec::Task* task);

// Runs under -ci see their own services and those of ordinary jobs, which do not see theirs.
[[nodiscard]] std::string scope_of(const model::JobState& job);

}  // namespace setup
