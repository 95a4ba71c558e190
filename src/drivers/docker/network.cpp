#include "drivers/docker/network.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/docker/container.hpp"
#include "drivers/docker/host_names.hpp"
#include "drivers/driver.hpp"

namespace drivers::docker {
namespace {

std::vector<model::AssignedPort> ports_named_in(const Json& config, const Sandbox& sandbox) {
  std::map<std::string, int> mapped;
  for (const std::string& label : texts_at(config, "/ports")) mapped[label] = 0;
  for (const auto& [label, to] : value_at(config, "/port_map").items()) {
    mapped[label] = static_cast<int>(number_at(to, "").value_or(0));
  }
  std::vector<model::AssignedPort> ports;
  for (const auto& [label, to] : mapped) {
    const auto found = std::ranges::find(sandbox.network.ports, label, &model::AssignedPort::label);
    if (found == sandbox.network.ports.end()) {
      throw Unrecoverable(fmt::format("the group's network has no port \"{}\"", label));
    }
    ports.push_back(*found);
    if (to > 0) ports.back().to = to;
  }
  return ports;
}

void add_endpoint(Json& spec, const std::string& network, const Json& config) {
  constexpr std::pair<const char*, const char*> keys[] = {
      {"/network_aliases", "/Aliases"},
      {"/ipv4_address", "/IPAMConfig/IPv4Address"},
      {"/ipv6_address", "/IPAMConfig/IPv6Address"},
  };
  for (const auto& [in_config, in_request] : keys) {
    const Json& value = value_at(config, in_config);
    if (value.empty() || value == "") continue;
    if (network.empty() || network == "host" || network.starts_with("container:")) {
      throw Unrecoverable(fmt::format("{} needs a network_mode that names a Docker network",
                                      std::string_view(in_config).substr(1)));
    }
    spec["NetworkingConfig"]["EndpointsConfig"][network][Json::json_pointer(in_request)] = value;
  }
}

std::string network_of(const Sandbox& sandbox, const Json& config) {
  if (std::string own = text_at(config, "/network_mode"); !own.empty()) return own;
  if (has_group_network(sandbox)) return "container:" + name_for_network(sandbox);
  return sandbox.network_mode == "none" ? "none" : "";
}

}  // namespace

bool has_group_network(const Sandbox& sandbox) { return sandbox.network_mode == "bridge"; }

void publish(Json& spec, const Sandbox& sandbox, const model::AssignedPort& port) {
  jobspec::Strings addresses = {port.ip};
  const std::string& gateway = sandbox.network.container_gateway;
  const bool has_gateway_already = port.ip == gateway || port.ip == "0.0.0.0";
  if (!gateway.empty() && !has_gateway_already &&
      std::ranges::count(sandbox.shared_ports, port.label) > 0) {
    addresses.push_back(gateway);
  }
  for (const char* protocol : {"tcp", "udp"}) {
    const std::string inside = fmt::format("{}/{}", port.to > 0 ? port.to : port.port, protocol);
    spec["ExposedPorts"][inside] = Json::object();
    for (const std::string& address : addresses) {
      spec["HostConfig"]["PortBindings"][inside].push_back(
          {{"HostIp", address}, {"HostPort", std::to_string(port.port)}});
    }
  }
}

void add_network(Json& spec, const Launch& launch, const Json& config) {
  const Sandbox& sandbox = launch.sandbox;
  const std::string network = network_of(sandbox, config);
  Json& host = spec["HostConfig"];
  if (!network.empty()) host["NetworkMode"] = network;
  add_endpoint(spec, network, config);
  if (network.starts_with("container:")) return mount_name_files(host, launch, config);

  add_names(host, sandbox, config);
  if (network == "host" || network == "none") return;
  for (const model::AssignedPort& port : ports_named_in(config, sandbox)) {
    publish(spec, sandbox, port);
  }
}

}  // namespace drivers::docker
