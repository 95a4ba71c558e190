#pragma once

#include "drivers/docker/engine.hpp"
#include "jobspec/job.hpp"

namespace drivers::docker {

// The request for a container that runs one of this host's own programs, with no capabilities.
// Its image is empty, and is made here if the engine lacks it, so nothing is ever pulled for it.
[[nodiscard]] Json host_tool_spec(const Engine& engine, const jobspec::Strings& command);

}  // namespace drivers::docker
