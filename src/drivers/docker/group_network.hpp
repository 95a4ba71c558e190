#pragma once

#include <string>

#include "drivers/docker/engine.hpp"
#include "drivers/launch.hpp"

// What an allocation needs of the engine before its first container.
namespace drivers::docker {

// This host's address on the engine's default bridge. "" if it has none, as with a rootless engine.
[[nodiscard]] std::string bridge_gateway(const Engine& engine);

// Starts the container that holds a bridge group's network, unless it runs. It only sleeps, and
// keeps the group's ports published while tasks come and go.
void ensure_group_network(const Engine& engine, const Sandbox& sandbox);
void remove_group_network(const Engine& engine, const Sandbox& sandbox);

}  // namespace drivers::docker
