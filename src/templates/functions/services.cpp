// The catalogs of Consul and Nomad. One registry stands in for both, and this host is its one node.
#include <algorithm>
#include <set>

#include "jobspec/support/text.hpp"
#include "model/ids.hpp"
#include "templates/function.hpp"

namespace templates {
namespace {

using Instances = std::vector<model::ServiceInstance>;

constexpr std::size_t cost_of_instance = 512;

struct ThisNode {
  explicit ThisNode(const Call& call)
      : id(fact(call, "node.unique.id")),
        name(fact(call, "node.unique.name")),
        address(fact(call, "attr.unique.network.ip-address")),
        datacenter(fact(call, "node.datacenter")) {}

  static std::string fact(const Call& call, const std::string& key) {
    return call.session.lookups.env(key).value_or("");
  }

  std::string id;
  std::string name;
  std::string address;
  std::string datacenter;
};

Instances all_instances(const Call& call) {
  Instances instances = call.session.lookups.services();
  call.session.spend(cost_of_instance * (1 + instances.size()));
  for (auto& instance : instances) std::ranges::sort(instance.tags);
  std::ranges::sort(instances, {}, &model::ServiceInstance::id);
  return instances;
}

// The query is [tag.]name, and then perhaps a datacenter or the like, of which there is only one.
Instances instances_of(const Call& call, std::string_view query) {
  query = query.substr(0, query.find_first_of("?@~|"));
  const std::size_t dot = query.rfind('.');
  Instances instances = all_instances(call);
  std::erase_if(instances, [&](const model::ServiceInstance& instance) {
    if (instance.name == query) return false;
    return dot == std::string::npos || instance.name != query.substr(dot + 1) ||
           std::ranges::count(instance.tags, query.substr(0, dot)) == 0;
  });
  return instances;
}

std::set<std::string> wanted_statuses(const Call& call) {
  const std::size_t bar = call.text(0).find('|');
  const std::string filter =
      call.text_or(1, bar == std::string::npos ? "passing" : call.text(0).substr(bar + 1));
  std::set<std::string> statuses;
  for (const std::string& word : jobspec::split(filter, ",")) {
    const std::string status(jobspec::trim(word));
    if (status == "any") return {"passing", "critical"};
    if (status != "passing" && status != "warning" && status != "critical" &&
        status != "maintenance") {
      throw Failure("a filter must be any, passing, warning, critical or maintenance");
    }
    statuses.insert(status);
  }
  return statuses;
}

Value consul_service(const Call& call) {
  const std::set<std::string> statuses = wanted_statuses(call);
  const ThisNode node(call);
  List found;
  for (const auto& instance : instances_of(call, call.text(0))) {
    const std::string status = instance.is_passing ? "passing" : "critical";
    if (!statuses.contains(status)) continue;
    found.push_back(
        record("HealthService",
               {{"Node", node.name},
                {"NodeID", node.id},
                {"NodeAddress", instance.is_on_this_host ? instance.address : node.address},
                {"NodeTaggedAddresses", jobspec::StringMap{}},
                {"NodeMeta", jobspec::StringMap{}},
                {"ServiceMeta", instance.meta},
                {"Address", instance.address},
                {"ID", instance.id},
                {"Name", instance.name},
                {"Tags", instance.tags},
                {"Status", status},
                {"Port", instance.port},
                {"Weights", record("Weights", {{"Passing", 1}, {"Warning", 1}})}}));
  }
  return found;
}

// Rendezvous hashing: a key keeps its choice while other instances come and go.
void keep_chosen(Instances& instances, Integer count, const std::string& key) {
  if (count < 1) throw Failure("the number of instances must be at least 1");
  std::ranges::sort(instances, {}, [&](const model::ServiceInstance& instance) {
    std::uint64_t hash = 0;
    for (const unsigned char byte : key + instance.id) hash = model::Random(hash + byte).next();
    return hash;
  });
  if (count < std::ssize(instances)) instances.resize(count);
}

// Nomad's own catalog lists an instance whatever its checks say.
Value nomad_service(const Call& call) {
  if (call.size() == 2) throw Failure("expected a name, or a count, a key and a name");
  Instances instances = instances_of(call, call.arguments.back().text());
  if (call.size() == 3) keep_chosen(instances, call[0].integer(), call.text(1));
  const ThisNode node(call);
  List found;
  for (const auto& instance : instances) {
    found.push_back(record("NomadService", {{"ID", instance.id},
                                            {"Name", instance.name},
                                            {"Node", node.id},
                                            {"Address", instance.address},
                                            {"Port", instance.port},
                                            {"Datacenter", node.datacenter},
                                            {"Tags", instance.tags},
                                            {"JobID", instance.job_id},
                                            {"AllocID", instance.alloc_id}}));
  }
  return found;
}

Value service_names(const Call& call) {
  std::map<std::string, std::set<std::string>> tags_by_name;
  for (const auto& instance : all_instances(call)) {
    tags_by_name[instance.name].insert(instance.tags.begin(), instance.tags.end());
  }
  List found;
  for (const auto& [name, tags] : tags_by_name) {
    found.push_back(record("Service", {{"Name", name}, {"Tags", List(tags.begin(), tags.end())}}));
  }
  return found;
}

const Value& service_field(const Value& service, std::string_view name) {
  if (const Value* field = service.object().find(name)) return *field;
  throw Failure("expected a list of services");
}

Value as_value(const std::map<std::string, List>& groups) {
  return Object{.entries = {groups.begin(), groups.end()}, .absent = List{}};
}

Value group_by_tag(const Call& call) {
  std::map<std::string, List> groups;
  for (const Value& service : call[0].list()) {
    for (const Value& tag : service_field(service, "Tags").list()) {
      groups[tag.text()].push_back(service);
    }
  }
  return as_value(groups);
}

Value group_by_meta(const Call& call) {
  const jobspec::Strings keys = jobspec::split(call.text(0), ",");
  std::map<std::string, List> groups;
  for (const Value& service : call[1].list()) {
    call.session.spend(keys.size() * weight_of_value);
    jobspec::Strings parts;
    for (const std::string& written : keys) {
      const bool is_number = written.ends_with("|int");
      const std::string key = written.substr(0, written.find('|'));
      const Value* value = service_field(service, "ServiceMeta").object().find(key);
      std::string part = value != nullptr ? value->text() : is_number ? "0" : "_no_" + key + "_";
      constexpr std::size_t digits = 5;
      if (is_number && part.size() < digits) part.insert(0, digits - part.size(), '0');
      parts.push_back(part);
    }
    groups[jobspec::join(parts, "_")].push_back(service);
  }
  return as_value(groups);
}

Value node_value(const ThisNode& node) {
  return record("Node", {{"ID", node.id},
                         {"Node", node.name},
                         {"Address", node.address},
                         {"Datacenter", node.datacenter},
                         {"TaggedAddresses", jobspec::StringMap{{"lan", node.address}}},
                         {"Meta", jobspec::StringMap{}}});
}

Value catalog_node(const Call& call) {
  const ThisNode node(call);
  const std::string query = call.text_or(0, "");
  const std::string name = query.substr(0, query.find_first_of("?@"));
  if (!name.empty() && name != node.name) return {};
  List services;
  for (const auto& instance : all_instances(call)) {
    services.push_back(record("CatalogNodeService", {{"ID", instance.id},
                                                     {"Service", instance.name},
                                                     {"Tags", instance.tags},
                                                     {"Meta", instance.meta},
                                                     {"Port", instance.port},
                                                     {"Address", instance.address}}));
  }
  return record("CatalogNode", {{"Node", node_value(node)}, {"Services", services}});
}

constexpr Function service_lookups[] = {
    {"service", 1, 2, consul_service},
    {"nomadService", 1, 3, nomad_service},
    {"services", 0, 1, service_names},
    {"nomadServices", 0, 1, service_names},
    {"byTag", 1, 1, group_by_tag},
    {"byMeta", 2, 2, group_by_meta},
    {"node", 0, 1, catalog_node},
    {"nodes", 0, 1, [](const Call& call) -> Value { return List{node_value(ThisNode(call))}; }},
    {"datacenters", 0, 1,
     [](const Call& call) -> Value { return List{ThisNode(call).datacenter}; }},
};

}  // namespace

Functions service_functions() { return service_lookups; }

}  // namespace templates
