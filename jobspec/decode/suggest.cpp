#include "jobspec/decode/suggest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/schema/blocks.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

// The blocks that act here and have a field of this name, outermost first.
std::vector<std::string> homes_of(std::string_view key) {
  std::vector<const BlockType*> types{&job_block};
  std::vector<std::string> homes;
  for (std::size_t next = 0; next < types.size(); ++next) {
    for (const Field& field : types[next]->fields) {
      if (field.name == key && !field.is_label) homes.emplace_back(types[next]->name);
      const bool acts = field.role == Role::acts || field.role == Role::addition;
      if (acts && field.block != nullptr && std::ranges::find(types, field.block) == types.end()) {
        types.push_back(field.block);
      }
    }
  }
  return homes;
}

bool is_driver_key(std::string_view key) {
  return std::ranges::any_of(driver_schemas(), [&](const DriverSchema& driver) {
    return driver.config->find(key) != nullptr;
  });
}

}  // namespace

std::string suggest_field(const BlockType& type, std::string_view key, bool is_json) {
  std::vector<std::string> names;
  for (const Field& field : type.fields) {
    if (is_json && field.name == key && !field.json.empty()) {
      return fmt::format("did you mean \"{}\"?", field.json);
    }
    if (field.is_label && field.name == key) return "its name is the label before the brace";
    if (field.role != Role::server && !field.is_label)
      names.emplace_back(is_json ? field.json : field.name);
  }
  if (std::string slip = did_you_mean(key, names); is_json || !slip.empty()) return slip;

  if (&type == &task_block && is_driver_key(key)) return "it belongs in the task's config";
  for (const DriverSchema& driver : driver_schemas()) {
    if (type.name.ends_with("config") && driver.config->find(key) != nullptr) {
      return fmt::format("that is a key of the {} driver", driver.name);
    }
  }
  const std::vector<std::string> homes = homes_of(key);
  constexpr std::size_t most_homes = 3;
  if (homes.empty() || homes.size() > most_homes) return {};
  return fmt::format("{} belongs in a {} block", key, join(homes, " or "));
}

}  // namespace jobspec
