// Strings. As throughout, the names that start with sprig_ follow the Sprig library.
#include <algorithm>

#include "jobspec/support/letter_case.hpp"
#include "jobspec/support/search.hpp"
#include "templates/format.hpp"
#include "templates/function.hpp"

namespace templates {
namespace {

List split_text(std::string_view text, std::string_view separator) {
  List parts;
  jobspec::for_each_piece(text, separator, [&](std::string_view part) {
    check_count(parts.size());
    parts.emplace_back(part);
  });
  return parts;
}

std::string join_values(const List& values, std::string_view separator) {
  std::string joined;
  for (const Value& value : values) {
    if (&value != values.data()) joined += separator;
    joined += printed(value);
    check_bytes(joined.size());
  }
  return joined;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  return jobspec::replace_within(text, from, to, max_bytes);
}

std::string repeated(std::string_view text, Integer count) {
  if (count < 0) throw Failure("the count is negative");
  check_bytes(std::min<std::size_t>(count, max_bytes + 1) * text.size());
  std::string result;
  for (; count > 0 && !text.empty(); --count) result += text;
  return result;
}

std::string_view without_space(std::string_view text) {
  return jobspec::trim_start(jobspec::trim_end(text));
}

Value split_trimmed(const Call& call) {
  const std::string_view text = without_space(call.text(1));
  return text.empty() ? List{} : split_text(text, call.text(0));
}

Value split_to_map(const Call& call) {
  Map map;
  for (const Value& pair : split_text(without_space(call.text(2)), call.text(0))) {
    const std::size_t middle = jobspec::find_text(pair.text(), call.text(1));
    if (middle == std::string::npos) continue;
    map[pair.text().substr(0, middle)] = pair.text().substr(middle + call.text(1).size());
  }
  return map;
}

Value split_to_numbered(const Call& call) {
  Map map;
  for (const Value& part : split_text(call.text(1), call.text(0))) {
    map.emplace("_" + std::to_string(map.size()), part);
  }
  return map;
}

Value join_list(const Call& call) { return join_values(call[1].list(), call.text(0)); }
Value replace_text(const Call& call) { return replaced(call.text(2), call.text(0), call.text(1)); }
Value trim_space(const Call& call) { return without_space(call.text(0)); }
Value to_lower(const Call& call) { return jobspec::lower_case(call.text(0)); }
Value to_upper(const Call& call) { return jobspec::upper_case(call.text(0)); }
Value to_title(const Call& call) { return jobspec::title_case(call.text(0)); }
Value has_prefix(const Call& call) { return call.text(1).starts_with(call.text(0)); }
Value has_suffix(const Call& call) { return call.text(1).ends_with(call.text(0)); }

Value trim_prefix(const Call& call) {
  return has_prefix(call).boolean() ? call.text(1).substr(call.text(0).size()) : call.text(1);
}

Value trim_suffix(const Call& call) {
  const std::string& text = call.text(1);
  return has_suffix(call).boolean() ? text.substr(0, text.size() - call.text(0).size()) : text;
}

Value trim_ends(const Call& call) { return jobspec::trim_characters(call.text(1), call.text(0)); }

Value indent_filled_lines(const Call& call) {
  const std::string margin = repeated(" ", call[0].integer());
  std::string out;
  for (const char letter : call.text(1)) {
    if (letter != '\n' && (out.empty() || out.back() == '\n')) out += margin;
    out += letter;
    check_bytes(out.size());
  }
  return out;
}

Value indent_all_lines(const Call& call) {
  const std::string margin = repeated(" ", call[0].integer());
  return margin + replaced(call.text(1), "\n", "\n" + margin);
}

template <class Change>
Value join_present(const Call& call, const Change& change) {
  List words;
  for (const Value& value : call.arguments) {
    if (!value.is(Value::Kind::nil)) words.emplace_back(change(printed(value)));
  }
  return join_values(words, " ");
}

Value single_quote(const Call& call) {
  return join_present(call, [](const std::string& text) { return "'" + text + "'"; });
}

Value drop_spaces(const Call& call) {
  std::string kept;
  jobspec::for_each_character(call.text(0), [&](char32_t code, std::string_view bytes) {
    if (!jobspec::is_space(code)) kept += bytes;
  });
  return kept;
}

// A negative size keeps the end.
Value truncate_text(const Call& call) {
  const std::string& text = call.text(1);
  const Integer size = call[0].integer();
  if (size >= 0) return text.substr(0, size);
  return text.substr(std::max<Integer>(0, std::ssize(text) + size));
}

Value substring(const Call& call) {
  const std::string& text = call.text(2);
  const Integer from = std::max<Integer>(0, call[0].integer());
  const Integer to =
      call[1].integer() < 0 ? std::ssize(text) : std::min(call[1].integer(), std::ssize(text));
  if (from > to) throw Failure("index out of range");
  return text.substr(from, to - from);
}

constexpr Function string_helpers[] = {
    {"split", 2, 2, split_trimmed},
    {"splitToMap", 3, 3, split_to_map},
    {"join", 2, 2, join_list},
    {"replaceAll", 3, 3, replace_text},
    {"indent", 2, 2, indent_filled_lines},
    {"trim", 2, 2, trim_ends},
    {"trimSpace", 1, 1, trim_space},
    {"trimPrefix", 2, 2, trim_prefix},
    {"trimSuffix", 2, 2, trim_suffix},
    {"toLower", 1, 1, to_lower},
    {"toUpper", 1, 1, to_upper},
    {"toTitle", 1, 1, to_title},
    {"sprig_split", 2, 2, split_to_numbered},
    {"sprig_splitList", 2, 2,
     [](const Call& call) -> Value { return split_text(call.text(1), call.text(0)); }},
    {"sprig_join", 2, 2, join_list},
    {"sprig_replace", 3, 3, replace_text},
    {"sprig_indent", 2, 2, indent_all_lines},
    {"sprig_nindent", 2, 2,
     [](const Call& call) -> Value { return "\n" + indent_all_lines(call).text(); }},
    {"sprig_trim", 1, 1, trim_space},
    {"sprig_trimAll", 2, 2, trim_ends},
    {"sprig_trimPrefix", 2, 2, trim_prefix},
    {"sprig_trimSuffix", 2, 2, trim_suffix},
    {"sprig_lower", 1, 1, to_lower},
    {"sprig_upper", 1, 1, to_upper},
    {"sprig_title", 1, 1, to_title},
    {"sprig_hasPrefix", 2, 2, has_prefix},
    {"sprig_hasSuffix", 2, 2, has_suffix},
    {"sprig_contains", 2, 2,
     [](const Call& call) -> Value {
       return jobspec::find_text(call.text(1), call.text(0)) != std::string::npos;
     }},
    {"sprig_cat", 0, many, [](const Call& call) { return join_present(call, std::identity()); }},
    {"sprig_quote", 0, many, [](const Call& call) { return join_present(call, go_quoted); }},
    {"sprig_squote", 0, many, single_quote},
    {"sprig_nospace", 1, 1, drop_spaces},
    {"sprig_repeat", 2, 2,
     [](const Call& call) -> Value { return repeated(call.text(1), call[0].integer()); }},
    {"sprig_trunc", 2, 2, truncate_text},
    {"sprig_substr", 3, 3, substring},
    {"sprig_toString", 1, 1, [](const Call& call) -> Value { return printed(call[0]); }},
};

}  // namespace

Functions string_functions() { return string_helpers; }

}  // namespace templates
