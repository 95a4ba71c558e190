#include "jobspec/print/hcl_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "jobspec/decode/values.hpp"
#include "jobspec/print/quote.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

using Kind = Node::Kind;

std::string hcl_key(const std::string& key) {
  const bool is_keyword = key == "for" || key == "null" || key == "true" || key == "false";
  return is_plain_name(key) && !is_keyword ? key : in_quotes(without_templates(key));
}

bool suits_heredoc(const Node& value) {
  const std::string& text = value.text;
  return value.kind == Kind::string && text.ends_with('\n') && text.size() > 1 &&
         !has_control_characters(text);
}

std::string heredoc(const std::string& text) {
  std::string marker = "EOT";
  for (int number = 2; text.find(marker) != std::string::npos; number *= 2) {
    marker = fmt::format("EOT{}", number);
  }
  return fmt::format("<<{0}\n{1}{0}", marker, without_templates(text));
}

struct Assignment {
  std::string key;
  std::string value;
};

// Each run of one-line values has its "=" signs in one column.
std::string aligned(const std::vector<Assignment>& assignments, const std::string& indent) {
  const auto is_tall = [](const Assignment& each) {
    return each.value.find('\n') != std::string::npos && !each.value.starts_with("<<");
  };
  std::string text;
  for (auto run = assignments.begin(); run != assignments.end();) {
    const auto end = is_tall(*run) ? run + 1 : std::find_if(run, assignments.end(), is_tall);
    std::size_t width = 0;
    for (auto each = run; each != end; ++each) width = std::max(width, each->key.size());
    width = std::min(width, tidy_line_width);
    for (; run != end; ++run) {
      text += fmt::format("{}{:<{}} = {}\n", indent, run->key, width, run->value);
    }
  }
  return text;
}

// `used` is the width of what stands before it on its line.
std::string wrapped_expression(const Node& value, const std::string& indent, std::size_t used) {
  const std::string inner = indent + "  ";
  if (value.kind == Kind::object && !value.members.empty()) {
    std::vector<Assignment> pairs;
    pairs.reserve(value.members.size());
    for (const Member& member : value.members) {
      pairs.push_back({hcl_key(member.key),
                       wrapped_expression(member.value, inner, inner.size() + member.key.size())});
    }
    const std::string object = fmt::format("{{\n{}{}}}", aligned(pairs, inner), indent);
    return value.is_literal ? object : fmt::format("merge({})", object);
  }
  std::string text = hcl_expression(value);
  if (value.items.empty() || used + text.size() <= tidy_line_width) return text;
  text = "[\n";
  for (const Node& item : value.items) {
    text += fmt::format("{}{},\n", inner, wrapped_expression(item, inner, inner.size()));
  }
  return text + indent + "]";
}

void write_hcl_body(std::string& text, const Node& body, const std::string& indent);

void write_hcl_block(std::string& text, const Member& block, const std::string& indent) {
  text += indent + block.key;
  for (const Label& label : block.labels) {
    text += " " + in_quotes(without_templates(label.text, RuntimeNames::escaped));
  }
  if (block.value.members.empty()) {
    text += " {}\n";
    return;
  }
  text += " {\n";
  write_hcl_body(text, block.value, indent + "  ");
  text += indent + "}\n";
}

void write_hcl_body(std::string& text, const Node& body, const std::string& indent) {
  std::vector<Assignment> attributes;
  for (const Member& member : body.members) {
    if (member.is_block) continue;
    const std::size_t used = indent.size() + member.key.size() + 3;
    attributes.push_back({member.key, suits_heredoc(member.value)
                                          ? heredoc(member.value.text)
                                          : wrapped_expression(member.value, indent, used)});
  }
  text += aligned(attributes, indent);
  bool wants_gap = !attributes.empty();
  for (const Member& member : body.members) {
    if (!member.is_block) continue;
    if (std::exchange(wants_gap, true)) text += '\n';
    write_hcl_block(text, member, indent);
  }
}

}  // namespace

std::string hcl_expression(const Node& value) {
  std::vector<std::string> parts;
  switch (value.kind) {
    case Kind::null:
    case Kind::invalid: return "null";
    case Kind::boolean:
    case Kind::number: return value.text;
    case Kind::string: return in_quotes(without_templates(value.text));
    case Kind::list:
      for (const Node& item : value.items) parts.push_back(hcl_expression(item));
      return fmt::format("[{}]", join(parts, ", "));
    case Kind::object: break;
  }
  for (const Member& member : value.members) {
    parts.push_back(fmt::format("{} = {}", hcl_key(member.key), hcl_expression(member.value)));
  }
  const std::string object = parts.empty() ? "{}" : fmt::format("{{ {} }}", join(parts, ", "));
  return value.is_literal ? object : fmt::format("merge({})", object);
}

std::string hcl_text(const Node& root) {
  std::string text;
  write_hcl_body(text, root, "");
  return text;
}

}  // namespace jobspec
