#pragma once

#include <string>

#include "drivers/docker/engine.hpp"
#include "drivers/launch.hpp"

namespace drivers::docker {

// Adds a task's network, ports and name servers to the request for its container.
void add_network(Json& spec, const Launch& launch, const Json& config);

// This host's address on the engine's default bridge. "" if it has none, as with a rootless engine.
[[nodiscard]] std::string bridge_gateway(const Engine& engine);

// With `network { mode = "bridge" }`, a group's containers join the network of one that only
// sleeps. That one publishes the group's ports, and keeps them while tasks come and go.
[[nodiscard]] bool has_group_network(const Sandbox& sandbox);
// Does nothing if it is there.
void ensure_group_network(const Engine& engine, const Sandbox& sandbox);
void remove_group_network(const Engine& engine, const Sandbox& sandbox);

}  // namespace drivers::docker
