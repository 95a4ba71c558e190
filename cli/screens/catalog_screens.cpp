#include "cli/screens/catalog_screens.hpp"

#include "jobspec/support/text.hpp"
#include "setup/ports.hpp"

namespace cli {
namespace {

std::string format_tags(const std::vector<std::string>& tags) {
  return "[" + jobspec::join(tags, ",") + "]";
}

std::string address_of(const model::ServiceInstance& instance) {
  return instance.port == 0 ? instance.address
                            : setup::host_and_port(instance.address, instance.port);
}

}  // namespace

std::string service_list_screen(const std::vector<ServiceLine>& services) {
  if (services.empty()) return "No service registrations found\n";
  std::vector<Row> rows{{"Service Name", "Tags"}};
  for (const ServiceLine& service : services) {
    rows.push_back({service.name, format_tags(service.tags)});
  }
  return format_table(rows);
}

std::string service_screen(const std::vector<model::ServiceInstance>& instances,
                           const std::string& node_id, const ScreenStyle& style) {
  if (instances.empty()) return "No service registrations found\n";
  std::vector<Row> rows{{"Job ID", "Address", "Tags", "Node ID", "Alloc ID"}};
  for (const model::ServiceInstance& instance : instances) {
    rows.push_back({instance.job_id, address_of(instance), format_tags(instance.tags),
                    style.id(node_id), style.id(instance.alloc_id)});
  }
  return format_table(rows);
}

std::string variable_list_screen(const std::vector<model::Variable>& variables) {
  if (variables.empty()) return "No variables found\n";
  std::vector<Row> rows{{"Path", "Last Updated"}};
  for (const model::Variable& variable : variables) {
    rows.push_back({variable.path, format_time(variable.modified_at)});
  }
  return format_table(rows);
}

std::string variable_screen(const model::Variable& variable) {
  Pairs pairs{{"Path", variable.path}, {"Create Time", format_time(variable.created_at)}};
  if (variable.modified_at != variable.created_at) {
    pairs.emplace_back("Modify Time", format_time(variable.modified_at));
  }
  return format_pairs(pairs) + "\nItems\n" +
         format_pairs(Pairs(variable.items.begin(), variable.items.end()));
}

}  // namespace cli
