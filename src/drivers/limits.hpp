#pragma once

#include "jobspec/job.hpp"
#include "os/cgroup.hpp"

namespace drivers {

// Only what the file sets. As in Nomad, `cpu` is a share of a busy machine, and `memory` is a hard
// limit unless `memory_max` takes over.
[[nodiscard]] os::Limits limits_for(const jobspec::Resources& resources);

}  // namespace drivers
