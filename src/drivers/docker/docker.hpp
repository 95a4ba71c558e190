#pragma once

#include <string>

#include "drivers/driver.hpp"

namespace drivers::docker {

// Runs a container, through the Engine API of Docker or podman.
[[nodiscard]] const Driver& driver();

// Removes a folder in which a container has left files that this user may not delete, by emptying
// it from a container. It needs no pull. Throws if there is no engine, or if anything is left.
void remove_as_root(const std::string& folder);

}  // namespace drivers::docker
