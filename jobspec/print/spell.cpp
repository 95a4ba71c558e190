#include "jobspec/print/spell.hpp"

#include <algorithm>
#include <set>

#include "jobspec/decode/values.hpp"
#include "jobspec/schema/blocks.hpp"
#include "jobspec/support/duration.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

using Kind = Node::Kind;

Node table_node() { return {.kind = Kind::object, .is_literal = true}; }

Node in_place(Node node) {
  node.is_literal = true;
  for (Node& item : node.items) item = in_place(std::move(item));
  for (Member& member : node.members) member.value = in_place(std::move(member.value));
  return node;
}

bool has_only_plain_keys(const Node& object) {
  return std::ranges::all_of(object.members, is_plain_name, &Member::key);
}

// A block drops its nulls, turns its objects into lists, and can have no quoted key.
bool can_be_block(const Node& node) {
  const auto would_change = [](const Member& member) {
    return member.value.kind == Kind::null || member.value.kind == Kind::object;
  };
  return node.kind == Kind::object && has_only_plain_keys(node) &&
         std::ranges::none_of(node.members, would_change);
}

// In such a body, an object written in place reads as a list of one object. So that is how a
// list of one is spelt, and an object that must stay one is left as not literal.
Node spell_free_form(const Node& body, Syntax syntax) {
  Node spelt = table_node();
  for (const Member& member : body.members) {
    const std::vector<Node>& items = member.value.items;
    if (syntax == Syntax::hcl && member.key != "dynamic" && !items.empty() &&
        std::ranges::all_of(items, can_be_block)) {
      for (const Node& item : items) {
        spelt.members.push_back(
            {.key = member.key, .is_block = true, .value = spell_free_form(item, syntax)});
      }
    } else if (items.size() == 1 && items.front().kind == Kind::object) {
      add_member(spelt, member.key, in_place(items.front()));
    } else {
      add_member(spelt, member.key, in_place(member.value));
      spelt.members.back().value.is_literal = member.value.kind != Kind::object;
    }
  }
  return spelt;
}

Member spell_value(const Entry& entry, Syntax syntax) {
  const Field& field = *entry.field;
  Member member{.key = std::string(field.name)};
  member.is_block = syntax == Syntax::hcl && field.is_map() && has_only_plain_keys(entry.value);
  if (field.type == Type::duration) {
    const std::chrono::nanoseconds length(parse_integer(entry.value.text).value_or(0));
    member.value = text_node(tidy_duration(length));
  } else if (field.type == Type::free_form && (member.is_block || syntax == Syntax::toml)) {
    member.value = spell_free_form(entry.value, syntax);
  } else {
    member.value = in_place(entry.value);
  }
  return member;
}

enum class Naming { by_label, by_field };

Node spell_body(const Block& block, Syntax syntax, Naming naming);

void add_hcl_blocks(Node& body, const Entry& entry) {
  for (const Block& block : entry.blocks) {
    Member member{.key = std::string(entry.field->name),
                  .is_block = true,
                  .value = spell_body(block, Syntax::hcl, Naming::by_label)};
    if (block.type->label() != nullptr) member.labels.push_back({std::string(block.name())});
    body.members.push_back(std::move(member));
  }
}

bool can_be_keyed(const Entry& entry) {
  std::set<std::string_view> labels;
  return entry.field->block->label() != nullptr &&
         std::ranges::all_of(
             entry.blocks, [&](const Block& block) { return labels.insert(block.name()).second; });
}

void add_toml_tables(Node& body, const Entry& entry) {
  const BlockType* type = entry.field->block;
  Member member{.key = std::string(entry.field->name),
                .is_block = type == &group_block || type == &task_block,
                .value = table_node()};
  if (can_be_keyed(entry)) {
    for (const Block& block : entry.blocks) {
      member.value.members.push_back({.key = std::string(block.name()),
                                      .is_block = member.is_block,
                                      .value = spell_body(block, Syntax::toml, Naming::by_label)});
    }
  } else if (entry.field->type == Type::block ||
             (type == &network_block && entry.blocks.size() == 1)) {
    member.value = spell_body(entry.blocks.front(), Syntax::toml, Naming::by_field);
  } else {
    member.value.kind = Kind::list;
    for (const Block& block : entry.blocks) {
      member.value.items.push_back(spell_body(block, Syntax::toml, Naming::by_field));
    }
  }
  body.members.push_back(std::move(member));
}

Node spell_body(const Block& block, Syntax syntax, Naming naming) {
  Node body = table_node();
  if (naming == Naming::by_field && block.type->label() != nullptr) {
    add_member(body, "name", text_node(block.name()));
  }
  for (const Entry& entry : block.entries) {
    const Field& field = *entry.field;
    const bool is_job_id = block.type == &job_block && field.name == "id";
    if (field.is_label || is_job_id || field.role == Role::server) continue;
    if (field.block == nullptr) {
      body.members.push_back(spell_value(entry, syntax));
    } else if (syntax == Syntax::hcl) {
      add_hcl_blocks(body, entry);
    } else {
      add_toml_tables(body, entry);
    }
  }
  return body;
}

}  // namespace

Node spell_job(const Block& job, Syntax syntax) {
  Member member{.key = "job", .is_block = true, .value = spell_body(job, syntax, Naming::by_label)};
  if (syntax == Syntax::hcl) {
    member.labels.push_back({std::string(job.text("id"))});
  } else {
    std::vector<Member>& fields = member.value.members;
    fields.insert(fields.begin(),
                  {.key = job.has("name") ? "id" : "name", .value = text_node(job.text("id"))});
  }
  Node root = table_node();
  root.members.push_back(std::move(member));
  return root;
}

}  // namespace jobspec
