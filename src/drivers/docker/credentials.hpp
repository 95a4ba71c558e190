#pragma once

#include <string>

#include "drivers/docker/json.hpp"
#include "os/environment.hpp"

namespace drivers::docker {

// The X-Registry-Auth header for a pull, or "" for an anonymous one. It comes from the task's
// `auth`, else from where `docker login` has put it. Throws if that cannot be read, unless the
// task sets `auth_soft_fail`. A credential helper is ended once `cancel_fd` is readable.
[[nodiscard]] std::string registry_login(const Json& config, const std::string& registry,
                                         const os::Environment& environment, int cancel_fd);

}  // namespace drivers::docker
