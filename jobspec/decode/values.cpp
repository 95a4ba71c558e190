#include "jobspec/decode/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobspec/support/duration.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

using Kind = Node::Kind;

struct Conversion {
  std::string_view name;
  const Node& node;
  Diagnostics& diagnostics;

  [[nodiscard]] Node give(Kind kind, std::string text) const {
    return {.kind = kind, .span = node.span, .text = std::move(text)};
  }

  [[nodiscard]] Node refuse(std::string_view wanted, std::string hint = {}) const {
    diagnostics.push_back({node.span,
                           fmt::format("{} must be {}, not {}", name, wanted, describe(node)),
                           std::move(hint)});
    return give(Kind::invalid, {});
  }
};

bool is_scalar_node(const Node& node) {
  return node.kind == Kind::string || node.kind == Kind::number || node.kind == Kind::boolean;
}

std::optional<long long> whole_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::size_t point = text.find('.');
  if (point != std::string_view::npos &&
      text.find_first_not_of('0', point + 1) == std::string_view::npos) {
    text = text.substr(0, point);
  }
  return parse_integer(text);
}

Node to_integer(const Conversion& from) {
  const std::string& text = from.node.text;
  if (const auto number = whole_number(text))
    return from.give(Kind::number, std::to_string(*number));
  const bool has_unit = from.node.kind == Kind::string && !text.empty() &&
                        std::isdigit(static_cast<unsigned char>(text.front())) != 0 &&
                        std::isalpha(static_cast<unsigned char>(text.back())) != 0;
  const bool is_huge = from.node.kind == Kind::number && text.find('.') == std::string::npos;
  return from.refuse(is_huge ? "a whole number that fits in 64 bits" : "a whole number",
                     has_unit ? "write the number without a unit" : "");
}

Node to_boolean(const Conversion& from) {
  const std::string& text = from.node.text;
  const bool is_string = from.node.kind == Kind::string;
  if (text == "true" || (is_string && text == "1")) return from.give(Kind::boolean, "true");
  if (text == "false" || (is_string && text == "0")) return from.give(Kind::boolean, "false");
  return from.refuse("a bool", "write true or false");
}

std::string duration_hint(const std::string& text) {
  if (whole_number(text)) return fmt::format("it lacks a unit: write \"{}s\" for seconds", text);
  constexpr long long most_days = 100'000;
  if (text.ends_with('d')) {
    const auto days = parse_integer(std::string_view(text).substr(0, text.size() - 1));
    if (days && *days >= 0 && *days < most_days) {
      return fmt::format("there is no unit for days: write \"{}h\"", *days * 24);
    }
  }
  return R"(write it like "90s" or "1h30m"; the units are ns, us, ms, s, m and h)";
}

Node to_duration(const Conversion& from) {
  if (from.node.kind == Kind::number) return to_integer(from);
  if (const auto duration = parse_duration(from.node.text)) {
    return from.give(Kind::number, std::to_string(duration->count()));
  }
  return from.refuse("a duration", duration_hint(from.node.text));
}

Node to_list(const Conversion& from, Type item_type) {
  if (from.node.kind != Kind::list) {
    return from.refuse(item_type == Type::text ? "a list of strings" : "a list of numbers",
                       is_scalar_node(from.node) ? "put it in square brackets" : "");
  }
  Node list = from.give(Kind::list, {});
  const std::string item_name = fmt::format("each item of {}", from.name);
  for (const Node& item : from.node.items) {
    Node value = decode_value(item_type, item_name, item, from.diagnostics);
    if (!value.span.source) value.span = list.span;
    if (value.kind != Kind::invalid) list.items.push_back(std::move(value));
  }
  if (list.items.size() < from.node.items.size()) list.kind = Kind::invalid;
  return list;
}

}  // namespace

Node decode_value(Type type, std::string_view name, const Node& node, Diagnostics& diagnostics) {
  const Conversion from{name, node, diagnostics};
  if (node.kind == Kind::invalid) return from.give(Kind::invalid, {});
  if (type == Type::integer) return to_integer(from);
  if (type == Type::boolean) return to_boolean(from);
  if (type == Type::duration) return to_duration(from);
  if (type == Type::texts) return to_list(from, Type::text);
  if (type == Type::integers) return to_list(from, Type::integer);
  if (is_scalar_node(node)) return from.give(Kind::string, node.text);
  const bool is_command_line = name == "command" && node.kind == Kind::list;
  return from.refuse("a string",
                     is_command_line ? "give the program alone, and the rest in args" : "");
}

std::string describe(const Node& node) {
  constexpr std::size_t longest_shown = 60;
  const bool is_long = node.text.size() > longest_shown;
  switch (node.kind) {
    case Kind::null: return "null";
    case Kind::boolean: return node.text;
    case Kind::number: return is_long ? "so long a number" : "the number " + node.text;
    case Kind::string: return is_long ? "a string" : fmt::format("the string \"{}\"", node.text);
    case Kind::list: return "a list";
    case Kind::object: return "an object";
    case Kind::invalid: break;
  }
  return "an invalid value";
}

bool is_plain_name(std::string_view name) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c == '_'; };
  return !name.empty() && is_letter(name.front()) &&
         std::ranges::all_of(name, [&](unsigned char c) {
           return is_letter(c) || std::isdigit(c) != 0 || c == '-';
         });
}

}  // namespace jobspec
