#include "drivers/docker/group_network.hpp"

#include <nlohmann/json.hpp>

#include "drivers/docker/container.hpp"
#include "drivers/docker/host_names.hpp"
#include "drivers/docker/host_tool.hpp"
#include "drivers/docker/network.hpp"
#include "jobspec/support/text.hpp"
#include "os/tcp.hpp"

namespace drivers::docker {
namespace {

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

void ensure_group_network(const Engine& engine, const Sandbox& sandbox) {
  const Container holder(engine, name_for_network(sandbox));
  if (flag_at(holder.inspect(), "/State/Running")) return;

  Json spec = host_tool_spec(engine, {"sleep", "2147483647"});
  spec["User"] = "65534:65534";
  spec["Labels"] = labels_for(sandbox);
  spec["Hostname"] = group_hostname(sandbox);
  add_names(spec["HostConfig"], sandbox, Json::object());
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
