#pragma once

#include <functional>
#include <map>
#include <string>

#include "jobspec/job.hpp"
#include "model/alloc.hpp"

// The little that set-up needs to know of a driver's `config`.
namespace setup {

// With `change` applied to every string, keys of maps included.
[[nodiscard]] std::string map_config_strings(
    const std::string& config_json, const std::function<std::string(const std::string&)>& change);

struct ContainerNetwork {
  bool is_own = false;                  // It is a container, and does not share the host's network.
  jobspec::Strings published;           // Labels.
  std::map<std::string, int> port_map;  // Label to port inside.
};
[[nodiscard]] ContainerNetwork container_network_of(const jobspec::Task& task);
[[nodiscard]] int port_inside(const ContainerNetwork& network, const model::AssignedPort& port);

}  // namespace setup
