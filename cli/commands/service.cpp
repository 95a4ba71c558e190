#include <algorithm>
#include <map>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/output.hpp"
#include "cli/views/json.hpp"
#include "jobspec/support/text.hpp"

namespace cli {
namespace {

struct Registry {
  std::vector<model::ServiceInstance> instances;
  std::string node_id;
};

Registry read_registry(const Arguments& arguments) {
  std::optional<store::Store> store = store::Store::open_for_reading(arguments.data_dir());
  return store ? Registry{store->services(), store->node_id()} : Registry{};
}

std::vector<ServiceLine> service_lines(const std::vector<model::ServiceInstance>& instances) {
  std::map<std::pair<std::string, std::string>, jobspec::Strings> tags_by_service;
  for (const model::ServiceInstance& instance : instances) {
    jobspec::Strings& tags = tags_by_service[{instance.name, instance.name_space}];
    for (const std::string& tag : instance.tags) {
      if (std::ranges::count(tags, tag) == 0) tags.push_back(tag);
    }
  }
  std::vector<ServiceLine> lines;
  for (auto& [service, tags] : tags_by_service) {
    std::ranges::sort(tags);
    lines.push_back({service.first, service.second, tags});
  }
  return lines;
}

int service_list(const Arguments& arguments) {
  const std::vector<ServiceLine> lines = service_lines(read_registry(arguments).instances);
  print(arguments.has("json") ? service_list_json(lines) : service_list_screen(lines));
  return 0;
}

int service_info(const Arguments& arguments) {
  arguments.forbid_with("json", {"verbose"});
  const std::string& name = arguments.operands[0];
  const Registry registry = read_registry(arguments);
  std::vector<model::ServiceInstance> instances;
  jobspec::Strings other_names;
  for (const model::ServiceInstance& instance : registry.instances) {
    if (instance.name == name) instances.push_back(instance);
    other_names.push_back(instance.name);
  }
  print(arguments.has("json") ? service_json(instances, registry.node_id)
                              : service_screen(instances, registry.node_id, style_for(arguments)));
  const std::string hint = instances.empty() ? jobspec::did_you_mean(name, other_names) : "";
  if (!hint.empty()) say(hint);
  return 0;
}

}  // namespace

void add_service_commands(Commands& commands) {
  commands.push_back({.name = "service list",
                      .summary = "List the services that running jobs have registered",
                      .flags = {json_flag},
                      .run = service_list});
  commands.push_back({.name = "service info",
                      .summary = "List a service's instances and their addresses",
                      .operands = {{"SERVICE"}},
                      .flags = {json_flag, {"verbose", "", "Show whole ids"}},
                      .run = service_info});
}

}  // namespace cli
