#include "drivers/docker/network.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/docker/container.hpp"
#include "drivers/docker/host_tool.hpp"
#include "drivers/docker/mounts.hpp"
#include "drivers/driver.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/tcp.hpp"

namespace drivers::docker {
namespace {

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

jobspec::Dns dns_in(const Json& config) {
  return {.servers = texts_at(config, "/dns_servers"),
          .searches = texts_at(config, "/dns_search_domains"),
          .options = texts_at(config, "/dns_options")};
}

jobspec::Dns overlaid(jobspec::Dns dns, const jobspec::Dns& above) {
  if (!above.servers.empty()) dns.servers = above.servers;
  if (!above.searches.empty()) dns.searches = above.searches;
  if (!above.options.empty()) dns.options = above.options;
  return dns;
}

void add_dns(Json& host, const jobspec::Dns& dns) {
  if (!dns.servers.empty()) host["Dns"] = dns.servers;
  if (!dns.searches.empty()) host["DnsSearch"] = dns.searches;
  if (!dns.options.empty()) host["DnsOptions"] = dns.options;
}

std::string resolver_file(const jobspec::Dns& dns) {
  if (dns.servers.empty()) {
    throw Unrecoverable(
        "in a shared network, dns_search_domains and dns_options need dns_servers beside them; or "
        "set them in the group's network.dns block");
  }
  std::string text;
  for (const std::string& server : dns.servers) text += fmt::format("nameserver {}\n", server);
  if (!dns.searches.empty()) text += fmt::format("search {}\n", jobspec::join(dns.searches, " "));
  if (!dns.options.empty()) text += fmt::format("options {}\n", jobspec::join(dns.options, " "));
  return text;
}

std::string hosts_file(const Sandbox& sandbox, const jobspec::Strings& extra_hosts) {
  std::string text =
      fmt::format("127.0.0.1 localhost {}\n::1 localhost\n",
                  sandbox.hostname.empty() ? sandbox.alloc_id.substr(0, 8) : sandbox.hostname);
  for (const std::string& entry : extra_hosts) {
    const std::size_t colon = entry.find(':');
    if (colon == std::string::npos) {
      throw Unrecoverable(fmt::format("extra_hosts entry \"{}\" is not host:address", entry));
    }
    const std::string address = entry.substr(colon + 1);
    text += fmt::format("{} {}\n",
                        address == "host-gateway" ? sandbox.network.container_gateway : address,
                        entry.substr(0, colon));
  }
  return text;
}

// The engine takes no names or name servers for a container that joins another's network.
void mount_name_files(Json& host, const Launch& launch, const Json& config) {
  const auto mount = [&](const std::string& name, const std::string& text) {
    const std::string file = os::join_path(launch.task_folder(), name);
    os::write_file(file, text);
    add_bind(host, {.host_path = file, .task_path = "/etc/" + name});
  };
  if (const jobspec::Dns own = dns_in(config); own != jobspec::Dns{}) {
    mount("resolv.conf", resolver_file(overlaid(launch.sandbox.dns, own)));
  }
  if (const jobspec::Strings extra = texts_at(config, "/extra_hosts"); !extra.empty()) {
    mount("hosts", hosts_file(launch.sandbox, extra));
  }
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

// The engine leaves the gateway out until its first restart. It is then the subnet's first address.
std::string gateway_of(const Json& range) {
  if (std::string gateway = text_at(range, "/Gateway"); !gateway.empty()) return gateway;
  const std::string subnet = text_at(range, "/Subnet");
  const std::string base = subnet.substr(0, subnet.find('/'));
  const std::size_t last_part = base.rfind('.') + 1;
  const auto number = jobspec::parse_integer(base.substr(last_part));
  return number ? base.substr(0, last_part) + std::to_string(*number + 1) : "";
}

}  // namespace

void add_network(Json& spec, const Launch& launch, const Json& config) {
  const Sandbox& sandbox = launch.sandbox;
  const std::string network = network_of(sandbox, config);
  Json& host = spec["HostConfig"];
  if (!network.empty()) host["NetworkMode"] = network;
  add_endpoint(spec, network, config);
  if (network.starts_with("container:")) return mount_name_files(host, launch, config);

  add_dns(host, overlaid(sandbox.dns, dns_in(config)));
  if (config.contains("extra_hosts")) host["ExtraHosts"] = config["extra_hosts"];
  if (network == "host" || network == "none") return;
  for (const model::AssignedPort& port : ports_named_in(config, sandbox)) {
    publish(spec, sandbox, port);
  }
}

std::string bridge_gateway(const Engine& engine) {
  const Json bridge = engine.find("/networks/bridge");
  for (const Json& range : value_at(bridge, "/IPAM/Config")) {
    std::string gateway = gateway_of(range);
    if (gateway.find('.') != std::string::npos && !os::why_cannot_listen(gateway, 0)) {
      return gateway;
    }
  }
  return "";
}

bool has_group_network(const Sandbox& sandbox) { return sandbox.network_mode == "bridge"; }

void ensure_group_network(const Engine& engine, const Sandbox& sandbox) {
  const Container holder(engine, name_for_network(sandbox));
  if (flag_at(holder.inspect(), "/State/Running")) return;

  Json spec = host_tool_spec(engine, {"sleep", "2147483647"});
  spec["User"] = "65534:65534";
  spec["Labels"] = labels_for(sandbox);
  spec["Hostname"] = sandbox.hostname.empty() ? sandbox.alloc_id.substr(0, 8) : sandbox.hostname;
  add_dns(spec["HostConfig"], sandbox.dns);
  for (const model::AssignedPort& port : sandbox.network.ports) publish(spec, sandbox, port);
  try {
    holder.create(spec);
  } catch (const Refusal& refusal) {
    if (!refusal.is_conflict()) throw;
    // Another task of the group is making it. Its name is taken a moment before it can be seen.
    for (int tries = 0; tries < 600 && holder.inspect().is_null(); ++tries) {
      os::wait_readable({}, std::chrono::milliseconds(50));
    }
  }
  holder.start();
}

void remove_group_network(const Engine& engine, const Sandbox& sandbox) {
  Container(engine, name_for_network(sandbox)).remove();
}

}  // namespace drivers::docker
