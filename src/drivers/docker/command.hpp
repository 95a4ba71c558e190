#pragma once

#include "drivers/docker/engine.hpp"
#include "drivers/driver.hpp"

namespace drivers::docker {

// Runs a further command in a container, as Driver::exec does.
[[nodiscard]] int run_command_in(const Engine& engine, const std::string& container,
                                 const Exec& exec);

}  // namespace drivers::docker
