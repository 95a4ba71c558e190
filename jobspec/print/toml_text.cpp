#include "jobspec/print/toml_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobspec/print/hcl_text.hpp"
#include "jobspec/print/quote.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

using Kind = Node::Kind;

std::string toml_quoted(const std::string& text) {
  const bool is_tidier_raw = text.find_first_of("\"\\") != std::string::npos &&
                             text.find_first_of("'\n") == std::string::npos &&
                             !has_control_characters(text);
  return is_tidier_raw ? fmt::format("'{}'", text) : in_quotes(text);
}

std::string toml_key(const std::string& key) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (!key.empty() && std::ranges::all_of(key, is_bare)) return key;
  return toml_quoted(without_templates(key));
}

// TOML has no null, and its numbers have 64 bits.
bool needs_expression(const Node& value) {
  constexpr std::size_t exact_size = 16;
  if (value.kind == Kind::number)
    return !parse_integer(value.text) && value.text.size() > exact_size;
  return value.kind == Kind::null || (value.kind == Kind::object && !value.is_literal);
}

std::string toml_inline(const Node& value) {
  if (needs_expression(value)) return toml_quoted(fmt::format("${{{}}}", hcl_expression(value)));
  if (value.kind == Kind::string) return toml_quoted(without_templates(value.text));
  std::vector<std::string> parts;
  parts.reserve(value.items.size() + value.members.size());
  for (const Node& item : value.items) parts.push_back(toml_inline(item));
  for (const Member& member : value.members) {
    parts.push_back(fmt::format("{} = {}", toml_key(member.key), toml_inline(member.value)));
  }
  if (value.kind == Kind::list) return fmt::format("[{}]", join(parts, ", "));
  if (value.kind != Kind::object) return value.text;
  return parts.empty() ? "{}" : fmt::format("{{ {} }}", join(parts, ", "));
}

bool has_lines(const Node& value) {
  return (value.text.find('\n') != std::string::npos && !has_control_characters(value.text)) ||
         std::ranges::any_of(value.items, has_lines) ||
         std::ranges::any_of(value.members, has_lines, &Member::value);
}

bool fits_on_line(const Member& member) {
  return !has_lines(member.value) &&
         member.key.size() + 3 + toml_inline(member.value).size() <= tidy_line_width;
}

std::string multi_line_string(const std::string& text) {
  const std::string plain = without_templates(text);
  if (plain.find("'''") == std::string::npos && !plain.ends_with('\'')) {
    return fmt::format("'''\n{}'''", plain);
  }
  return fmt::format("\"\"\"\n{}\"\"\"",
                     replace_all(replace_all(plain, "\\", "\\\\"), "\"", "\\\""));
}

std::string toml_item(const Node& value) {
  const bool is_tall = value.kind == Kind::string && has_lines(value);
  return is_tall ? multi_line_string(value.text) : toml_inline(value);
}

std::string toml_value(const Member& member) {
  if (member.value.items.empty() || fits_on_line(member)) return toml_item(member.value);
  std::string text = "[\n";
  for (const Node& item : member.value.items) text += fmt::format("  {},\n", toml_item(item));
  return text + "]";
}

bool is_table(const Node& value) { return value.kind == Kind::object && value.is_literal; }

bool wants_header(const Member& member) {
  const std::vector<Node>& items = member.value.items;
  const bool can_have_one =
      is_table(member.value) || (!items.empty() && std::ranges::all_of(items, is_table));
  return can_have_one && (member.is_block || !fits_on_line(member));
}

enum class Header { table, array_item };

void write_table(std::string& text, const Node& table, const std::string& path, Header header) {
  // Lines must come before headers. Labelled blocks keep their order, so none may overtake.
  const bool is_keyed = std::ranges::all_of(table.members, is_table, &Member::value);
  std::string lines;
  std::vector<const Member*> below;
  for (const Member& member : table.members) {
    if ((is_keyed && !below.empty()) || wants_header(member)) {
      below.push_back(&member);
    } else {
      lines += fmt::format("{} = {}\n", toml_key(member.key), toml_value(member));
    }
  }
  if (header == Header::array_item || !lines.empty() || below.empty()) {
    if (!text.empty()) text += '\n';
    text += header == Header::table ? fmt::format("[{}]\n", path) : fmt::format("[[{}]]\n", path);
    text += lines;
  }
  for (const Member* member : below) {
    const std::string inner = path + (path.empty() ? "" : ".") + toml_key(member->key);
    if (is_table(member->value)) write_table(text, member->value, inner, Header::table);
    for (const Node& item : member->value.items) write_table(text, item, inner, Header::array_item);
  }
}

}  // namespace

std::string toml_text(const Node& root) {
  std::string text;
  write_table(text, root, "", Header::table);
  return text;
}

}  // namespace jobspec
