#include "setup/config.hpp"

#include <nlohmann/json.hpp>

#include "jobspec/support/text.hpp"

namespace setup {
namespace {

using Json = nlohmann::ordered_json;

Json map_strings(const Json& value, const std::function<std::string(const std::string&)>& change) {
  if (value.is_string()) return change(value.get_ref<const std::string&>());
  if (!value.is_structured()) return value;
  Json mapped(value.type());
  for (const auto& [key, item] : value.items()) {
    if (value.is_array()) {
      mapped.push_back(map_strings(item, change));
    } else {
      mapped[change(key)] = map_strings(item, change);
    }
  }
  return mapped;
}

}  // namespace

std::string map_config_strings(const std::string& config_json,
                               const std::function<std::string(const std::string&)>& change) {
  return map_strings(Json::parse(config_json), change)
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

ContainerNetwork container_network_of(const jobspec::Task& task) {
  if (task.driver != "docker") return {};
  const Json config = Json::parse(task.config_json);
  ContainerNetwork network{.is_own = config.value("network_mode", Json()) != "host"};
  for (const Json& label : config.value("ports", Json::array())) {
    if (label.is_string()) network.published.push_back(label);
  }
  const Json port_map = config.value("port_map", Json::object());
  for (const auto& [label, port] : port_map.items()) {
    const auto number =
        jobspec::parse_integer(port.is_string() ? port.get<std::string>() : port.dump());
    network.published.push_back(label);
    if (number) network.port_map[label] = static_cast<int>(*number);
  }
  return network;
}

int port_inside(const ContainerNetwork& network, const model::AssignedPort& port) {
  const auto mapped = network.port_map.find(port.label);
  const int to = mapped != network.port_map.end() ? mapped->second : port.to;
  return to > 0 ? to : port.port;
}

}  // namespace setup
