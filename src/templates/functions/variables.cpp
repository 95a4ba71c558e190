// Nomad variables, Vault secrets and Consul keys. One store stands in for all three.
#include <algorithm>

#include "templates/function.hpp"
#include "templates/times.hpp"

namespace templates {
namespace {

// A look-up reads the database, which takes far longer than a step.
constexpr std::size_t cost_of_lookup = 4096;

// Without what picks a namespace, a datacenter or a version: one host has one of each.
std::string store_path(std::string_view query) {
  query = query.substr(0, query.find_first_of("@?"));
  query.remove_prefix(std::min(query.find_first_not_of('/'), query.size()));
  return std::string(query.substr(0, query.find_last_not_of('/') + 1));
}

std::optional<model::Variable> look_up(const Call& call) {
  call.session.spend(cost_of_lookup);
  const std::string path = store_path(call.text(0));
  if (path.empty()) return std::nullopt;
  return call.session.lookups.variable(path);
}

std::vector<model::Variable> look_under(const Call& call, const std::string& prefix) {
  auto variables = call.session.lookups.variables(prefix);
  call.session.spend(cost_of_lookup * (1 + variables.size()));
  std::ranges::sort(variables, {}, &model::Variable::path);
  return variables;
}

Value await_variable(const Call& call, Value meanwhile = {}) {
  const std::string path = store_path(call.text_or(0, ""));
  if (!path.empty()) call.session.wait_for(path);
  return meanwhile;
}

Entries metadata_of(const model::Variable& variable) {
  return {{"Namespace", "default"},
          {"Path", variable.path},
          {"CreateTime", time_value(variable.created_at)},
          {"ModifyTime", time_value(variable.modified_at)}};
}

Value listed_variable(const model::Variable& variable) {
  return Object{
      .struct_name = "NomadVarMeta", .entries = metadata_of(variable), .text = variable.path};
}

Value variable_item(const std::string& key, const std::string& value) {
  return Object{
      .struct_name = "NomadVarItem", .entries = {{"Key", key}, {"Value", value}}, .text = value};
}

Value nomad_variable(const Call& call) {
  const auto variable = look_up(call);
  if (!variable) return await_variable(call);
  Object items{.absent = variable_item("", "")};
  List keys;
  List values;
  List tuples;
  for (const auto& [key, value] : variable->items) {
    items.entries.emplace_back(key, variable_item(key, value));
    keys.emplace_back(key);
    values.emplace_back(value);
    tuples.push_back(record("NomadVarTuple", {{"K", key}, {"V", value}}));
  }
  Entries parent = metadata_of(*variable);
  parent.emplace_back("Items", Value(items));
  items.methods = {{"Keys", keys},
                   {"Values", values},
                   {"Tuples", tuples},
                   {"ItemsMap", variable->items},
                   {"Metadata", listed_variable(*variable)},
                   {"Parent", record("NomadVariable", parent)}};
  return items;
}

Value nomad_variable_list(const Call& call) {
  const std::string query = call.text_or(0, "");
  List listed;
  for (const auto& variable : look_under(call, query.substr(0, query.find('@')))) {
    listed.push_back(listed_variable(variable));
  }
  return listed;
}

// Vault's two key-value engines differ in where the items lie. Both spellings work here.
Value vault_secret(const Call& call) {
  const auto variable = look_up(call);
  if (!variable) return await_variable(call);
  Object data{.entries = {variable->items.begin(), variable->items.end()}};
  Object nested = data;
  if (const Value* namesake = data.find("data")) nested.text = namesake->text();
  data.methods = {{"data", nested}};
  return record("Secret",
                {{"LeaseID", ""}, {"LeaseDuration", 0}, {"Renewable", false}, {"Data", data}});
}

Value vault_secret_names(const Call& call) {
  const std::string folder = store_path(call.text(0)) + "/";
  jobspec::Strings names;
  for (const auto& variable : look_under(call, folder)) {
    const std::string rest = variable.path.substr(folder.size());
    const std::size_t slash = rest.find('/');
    const std::string name = slash == std::string::npos ? rest : rest.substr(0, slash + 1);
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  return names;
}

std::optional<std::string> key_value(const model::Variable& variable) {
  const auto found = variable.items.find("value");
  if (found == variable.items.end()) return std::nullopt;
  return found->second;
}

std::optional<std::string> look_up_key(const Call& call) {
  const auto variable = look_up(call);
  return variable ? key_value(*variable) : std::nullopt;
}

Value consul_key(const Call& call) {
  const auto variable = look_up(call);
  if (!variable) return await_variable(call, "");
  if (auto value = key_value(*variable)) return *value;
  throw Failure("variable " + call.session.shown(call.text(0)) + " has no item called \"value\"");
}

Value consul_key_or_default(const Call& call) {
  const std::string value = look_up_key(call).value_or("");
  return value.empty() ? call.text(1) : value;
}

template <bool descends>
Value consul_keys(const Call& call) {
  std::string folder = store_path(call.text(0));
  if (!folder.empty()) folder += '/';
  List pairs;
  for (const auto& variable : look_under(call, folder)) {
    const std::string key = variable.path.substr(folder.size());
    const auto value = key_value(variable);
    if (!value || (!descends && key.find('/') != std::string::npos)) continue;
    pairs.push_back(record("KeyPair", {{"Path", variable.path}, {"Key", key}, {"Value", *value}}));
  }
  return pairs;
}

// The "safe" forms wait rather than give an empty list.
template <Value (*list)(const Call&)>
Value never_empty(const Call& call) {
  const Value found = list(call);
  return found.is_true() ? found : await_variable(call, found);
}

constexpr Function variable_lookups[] = {
    {"nomadVar", 1, 1, nomad_variable},
    {"nomadVarExists", 1, 1, [](const Call& call) -> Value { return look_up(call).has_value(); }},
    {"nomadVarList", 0, 1, nomad_variable_list},
    {"nomadVarListSafe", 0, 1, never_empty<nomad_variable_list>},
    {"secret", 1, many, vault_secret},
    {"secrets", 1, 1, vault_secret_names},
    {"key", 1, 1, consul_key},
    {"keyExists", 1, 1, [](const Call& call) -> Value { return look_up_key(call).has_value(); }},
    {"keyOrDefault", 2, 2, consul_key_or_default},
    {"ls", 1, 1, consul_keys<false>},
    {"tree", 1, 1, consul_keys<true>},
    {"safeLs", 1, 1, never_empty<consul_keys<false>>},
    {"safeTree", 1, 1, never_empty<consul_keys<true>>},
};

}  // namespace

Functions variable_functions() { return variable_lookups; }

}  // namespace templates
