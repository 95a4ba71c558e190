#pragma once

#include "drivers/docker/json.hpp"
#include "drivers/launch.hpp"

namespace drivers::docker {

// Adds to a HostConfig the task's three folders, its volumes, and the mounts and devices that its
// config names.
void add_mounts(Json& host, const Launch& launch, const Json& config);

void add_bind(Json& host, const Mount& mount);

}  // namespace drivers::docker
