#pragma once

#include "drivers/docker/json.hpp"
#include "drivers/launch.hpp"

// The network's part in the request for a container.
namespace drivers::docker {

// With `network { mode = "bridge" }`, a group's containers all join the network of a further one.
[[nodiscard]] bool has_group_network(const Sandbox& sandbox);

void publish(Json& spec, const Sandbox& sandbox, const model::AssignedPort& port);

// Adds a task's network, ports and name servers.
void add_network(Json& spec, const Launch& launch, const Json& config);

}  // namespace drivers::docker
