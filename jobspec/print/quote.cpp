#include "jobspec/print/quote.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "jobspec/decode/values.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

// For the text after a "${".
bool starts_with_runtime_name(std::string_view text) {
  const auto is_part = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_part));
  if (!text.substr(name.size()).starts_with('}')) return false;
  constexpr auto known_to_hcl =
      std::to_array<std::string_view>({"var", "local", "true", "false", "null"});
  const std::vector<std::string> parts = split(name, ".");
  return std::ranges::all_of(parts, is_plain_name) &&
         std::ranges::find(known_to_hcl, parts.front()) == known_to_hcl.end();
}

// How many bytes the control character at its start has, or 0. The C1 controls have two.
std::size_t control_size(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x20 || first == 0x7F) return 1;
  return first == 0xC2 && text.size() > 1 && static_cast<unsigned char>(text[1]) < 0xA0 ? 2 : 0;
}

}  // namespace

std::string without_templates(std::string_view text, RuntimeNames names) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const bool may_stay = names == RuntimeNames::kept && rest.starts_with("${") &&
                          !escaped.ends_with('$') && !escaped.ends_with('%') &&
                          starts_with_runtime_name(rest.substr(2));
    if (!may_stay && (rest.starts_with("${") || rest.starts_with("%{"))) escaped += text[at];
    escaped += text[at];
  }
  return escaped;
}

std::string in_quotes(std::string_view text) {
  constexpr std::string_view special = "\"\\\n\r\t";
  constexpr std::string_view letters = "\"\\nrt";
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::size_t size = control_size(text);
    if (const std::size_t which = special.find(text.front()); which != std::string_view::npos) {
      quoted.append(1, '\\').append(1, letters[which]);
    } else if (size > 0) {
      quoted += fmt::format("\\u{:04X}", static_cast<unsigned char>(text[size - 1]));
    } else {
      quoted += text.front();
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return quoted + '"';
}

bool has_control_characters(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text.front() != '\t' && text.front() != '\n' && control_size(text) > 0) return true;
  }
  return false;
}

}  // namespace jobspec
