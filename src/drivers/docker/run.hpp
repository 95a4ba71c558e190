#pragma once

#include <memory>

#include "drivers/docker/engine.hpp"
#include "drivers/driver.hpp"

namespace drivers::docker {

// Creates and starts the run's container. The engine removes it when it ends, even if by then
// nothing of runner is left to ask for that.
[[nodiscard]] std::unique_ptr<Workload> run_container(const Engine& engine, const Launch& launch,
                                                      const Json& spec,
                                                      const StartContext& context);

}  // namespace drivers::docker
