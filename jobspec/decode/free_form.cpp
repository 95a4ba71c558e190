#include "jobspec/decode/free_form.hpp"

#include <fmt/core.h>

#include <map>

namespace jobspec {
namespace {

using Kind = Node::Kind;

Node list_of(Node object, const Span& span) {
  object.span = span;
  Node list{.kind = Kind::list, .span = span};
  list.items.push_back(std::move(object));
  return list;
}

// Each label is one more level of a list of objects.
Node block_as_list(const Member& block, Diagnostics& diagnostics) {
  Node list =
      list_of({.kind = Kind::object, .members = free_form_members(block.value, true, diagnostics)},
              block.key_span);
  for (auto label = block.labels.rbegin(); label != block.labels.rend(); ++label) {
    Node outer{.kind = Kind::object};
    outer.members.push_back(
        {.key = label->text, .key_span = label->span, .value = std::move(list)});
    list = list_of(std::move(outer), block.key_span);
  }
  return list;
}

}  // namespace

std::vector<Member> free_form_members(const Node& body, bool has_blocks, Diagnostics& diagnostics) {
  constexpr std::size_t most_labels = 16;
  constexpr std::size_t not_a_block = -1;
  std::vector<Member> members;
  std::map<std::string_view, std::size_t> places;
  for (const Member& member : body.members) {
    if (member.value.kind == Kind::null) continue;
    if (member.labels.size() > most_labels) {
      diagnostics.push_back(
          {member.key_span, fmt::format("a block may have at most {} labels", most_labels)});
      continue;
    }
    const auto [place, is_new] =
        places.emplace(member.key, member.is_block ? members.size() : not_a_block);
    if (!is_new && (!member.is_block || place->second == not_a_block)) {
      diagnostics.push_back({member.key_span, fmt::format("{} is set already", member.key)});
    } else if (!is_new) {
      members[place->second].value.items.push_back(
          std::move(block_as_list(member, diagnostics).items.front()));
    } else {
      const bool is_table =
          has_blocks && member.value.kind == Kind::object && member.value.is_literal;
      members.push_back({.key = member.key,
                         .key_span = member.key_span,
                         .value = member.is_block ? block_as_list(member, diagnostics)
                                  : is_table      ? list_of(member.value, member.key_span)
                                                  : member.value});
    }
  }
  return members;
}

}  // namespace jobspec
