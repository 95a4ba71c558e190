#include "jobspec/written.hpp"

#include <algorithm>
#include <utility>

#include "jobspec/support/duration.hpp"

namespace jobspec {

const Entry* Block::find(std::string_view field) const {
  for (const Entry& each : entries) {
    if (each.field->name == field) return &each;
  }
  return nullptr;
}

Entry* Block::find(std::string_view field) {
  return const_cast<Entry*>(std::as_const(*this).find(field));
}

std::span<const Block> Block::children(std::string_view field) const {
  const Entry* found = find(field);
  return found != nullptr ? std::span(found->blocks) : std::span<const Block>();
}

std::span<Block> Block::children(std::string_view field) {
  Entry* found = find(field);
  return found != nullptr ? std::span(found->blocks) : std::span<Block>();
}

const Block* Block::child(std::string_view field) const {
  const std::span<const Block> all = children(field);
  return all.empty() ? nullptr : &all.front();
}

std::string_view Block::text(std::string_view field) const {
  const Entry* found = find(field);
  return found != nullptr ? std::string_view(found->value.text) : std::string_view();
}

const Span& Block::span_of(std::string_view field) const {
  const Entry* found = find(field);
  if (found == nullptr) return span;
  return found->value.span.source ? found->value.span : found->key_span;
}

Entry& Block::entry(std::string_view field) {
  if (Entry* found = find(field)) return *found;
  return entries.emplace_back(Entry{.field = &type->at(field), .key_span = span});
}

Block& Block::add_child(std::string_view field) {
  Entry& parent = entry(field);
  return parent.blocks.emplace_back(Block{.type = parent.field->block, .span = span});
}

void Block::set(std::string_view field, std::string_view value) {
  Node node = value_from_text(type->at(field).type, value);
  entry(field).value = std::move(node);
}

void Block::erase(std::string_view field) {
  std::erase_if(entries, [&](const Entry& each) { return each.field->name == field; });
}

Node make_node(Node::Kind kind, std::string text) {
  return {.kind = kind, .text = std::move(text)};
}

Node text_node(std::string_view text) { return make_node(Node::Kind::string, std::string(text)); }

void add_member(Node& object, std::string_view key, Node value) {
  object.kind = Node::Kind::object;
  object.members.push_back({.key = std::string(key), .value = std::move(value)});
}

const Node* find_member(const Node& object, std::string_view key) {
  const auto found = std::ranges::find(object.members, key, &Member::key);
  return found == object.members.end() ? nullptr : &found->value;
}

Node value_from_text(Type type, std::string_view text) {
  using Kind = Node::Kind;
  if (type == Type::text) return text_node(text);
  if (type == Type::boolean) return make_node(Kind::boolean, text == "true" ? "true" : "false");
  if (type == Type::integer) return make_node(Kind::number, text.empty() ? "0" : std::string(text));
  if (type == Type::duration) {
    const auto duration = parse_duration(text).value_or(std::chrono::nanoseconds());
    return make_node(Kind::number, std::to_string(duration.count()));
  }
  if (type == Type::texts && !text.empty()) return {.kind = Kind::list, .items = {text_node(text)}};
  return {};
}

bool is_zero(const Node& value) {
  switch (value.kind) {
    case Node::Kind::null: return true;
    case Node::Kind::boolean: return value.text == "false";
    case Node::Kind::number: return value.text == "0";
    case Node::Kind::string: return value.text.empty();
    case Node::Kind::list: return value.items.empty();
    case Node::Kind::object: return value.members.empty();
    case Node::Kind::invalid: return false;
  }
  return false;
}

}  // namespace jobspec
