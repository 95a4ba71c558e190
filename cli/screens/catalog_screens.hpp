#pragma once

#include <string>
#include <vector>

#include "cli/screens/style.hpp"
#include "model/catalog.hpp"

// What `service` and `var` print.
namespace cli {

struct ServiceLine {
  std::string name;
  std::string name_space;
  std::vector<std::string> tags;  // Of all its instances.
};

[[nodiscard]] std::string service_list_screen(const std::vector<ServiceLine>& services);
[[nodiscard]] std::string service_screen(const std::vector<model::ServiceInstance>& instances,
                                         const std::string& node_id, const ScreenStyle& style);

// Shows no values.
[[nodiscard]] std::string variable_list_screen(const std::vector<model::Variable>& variables);
[[nodiscard]] std::string variable_screen(const model::Variable& variable);

}  // namespace cli
