#pragma once

#include "drivers/docker/json.hpp"
#include "drivers/launch.hpp"

namespace drivers::docker {

// The body of the request that creates a task's container. It also makes the files and folders
// that the container is to mount. Throws Unrecoverable for a value that makes no sense.
[[nodiscard]] Json container_spec(const Launch& launch, const Json& config);

}  // namespace drivers::docker
