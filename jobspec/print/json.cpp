#include "jobspec/print/json.hpp"

#include <algorithm>

#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace {

using Kind = Node::Kind;

bool is_static_port(const Block& port) {
  return port.has("static") && !port.text("static").starts_with('-');
}

bool is_default_identity(const Block& identity) {
  return identity.name().empty() || identity.name() == "default";
}

Node unset_json(const Field& field) {
  if (field.unset == Unset::null || !field.is_scalar()) return {};
  return value_from_text(field.type, field.unset == Unset::default_value ? field.default_text : "");
}

void add_if_wanted(Node& object, std::string_view key, Node value, JsonDetail detail) {
  if (value.kind != Kind::null || detail == JsonDetail::every_field) {
    add_member(object, key, std::move(value));
  }
}

// Static ports, and a task's default identity, go under the field's other name.
void add_blocks(Node& object, const Field& field, std::span<const Block> blocks,
                JsonDetail detail) {
  Node main;
  Node twin;
  const auto append = [](Node& list, Node item) {
    list.kind = Kind::list;
    list.items.push_back(std::move(item));
  };
  for (const Block& block : blocks) {
    Node json = to_json(block, detail);
    if (field.type == Type::block) {
      main = std::move(json);
    } else if (field.type == Type::keyed_blocks) {
      add_member(main, block.name(), std::move(json));
    } else if (field.block == &port_block && is_static_port(block)) {
      append(twin, std::move(json));
    } else if (field.block == &identity_block && !field.json_twin.empty() &&
               twin.kind == Kind::null && is_default_identity(block)) {
      twin = std::move(json);
    } else {
      append(main, std::move(json));
    }
  }
  if (field.type == Type::keyed_blocks) main = with_sorted_keys(std::move(main));
  if (!field.json_twin.empty()) add_if_wanted(object, field.json_twin, std::move(twin), detail);
  add_if_wanted(object, field.json, std::move(main), detail);
}

}  // namespace

Node to_json(const Block& block, JsonDetail detail) {
  Node object = make_node(Kind::object);
  const bool shows_all = detail == JsonDetail::every_field;
  for (const Field& field : block.type->fields) {
    if (field.json.empty()) continue;
    const auto found = std::ranges::find(block.entries, &field, &Entry::field);
    const Entry* entry = found != block.entries.end() ? &*found : nullptr;
    if (entry == nullptr && shows_all && block.type == &job_block && field.name == "name") {
      entry = block.find("id");
    }
    if (entry == nullptr && (!shows_all || field.role == Role::addition)) continue;

    if (field.block != nullptr) {
      add_blocks(object, field, block.children(field.name), detail);
    } else {
      Node value = entry != nullptr ? with_sorted_keys(entry->value) : unset_json(field);
      value.text.insert(0, field.json_prefix);
      add_member(object, field.json, std::move(value));
    }
  }
  return object;
}

Node with_sorted_keys(Node node) {
  for (Node& item : node.items) item = with_sorted_keys(std::move(item));
  for (Member& member : node.members) member.value = with_sorted_keys(std::move(member.value));
  std::vector<Member>& members = node.members;
  std::ranges::reverse(members);
  std::ranges::stable_sort(members, {}, &Member::key);
  members.erase(std::ranges::unique(members, {}, &Member::key).begin(), members.end());
  return node;
}

}  // namespace jobspec
