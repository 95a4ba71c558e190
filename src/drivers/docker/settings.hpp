#pragma once

#include <string>

#include "drivers/docker/json.hpp"
#include "os/environment.hpp"

// What a user has told the docker command, in the environment and in ~/.docker.
namespace drivers::docker {

// Null if there is no config.json. Throws if it is damaged.
[[nodiscard]] Json read_user_config(const os::Environment& environment);

struct EngineAddress {
  std::string text;  // Such as unix:///var/run/docker.sock.
  std::string url;
  std::string unix_socket;
};

// DOCKER_HOST, else the context's, else the first socket that exists of Docker's and podman's.
// Throws if it needs ssh or TLS.
[[nodiscard]] EngineAddress engine_address(const os::Environment& environment);

}  // namespace drivers::docker
