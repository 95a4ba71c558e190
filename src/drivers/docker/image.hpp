#pragma once

#include "drivers/docker/engine.hpp"
#include "drivers/driver.hpp"

namespace drivers::docker {

// Loads or pulls the task's image, unless the engine has it already.
void ensure_image(const Engine& engine, const Launch& launch, const Json& config,
                  const StartContext& context);

}  // namespace drivers::docker
