#pragma once

#include <string>

#include "drivers/docker/json.hpp"
#include "drivers/launch.hpp"

// What a container calls itself, and how it looks up others.
namespace drivers::docker {

[[nodiscard]] std::string group_hostname(const Sandbox& sandbox);

// Adds to a HostConfig the config's extra hosts, and its name servers or else the group's.
void add_names(Json& host, const Sandbox& sandbox, const Json& config);

// The same as files, since the engine takes neither for a container that joins another's network.
void mount_name_files(Json& host, const Launch& launch, const Json& config);

}  // namespace drivers::docker
