#include <algorithm>

#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/support/letter_case.hpp"
#include "jobspec/support/matches.hpp"
#include "jobspec/support/search.hpp"
#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

Value replaced(std::string_view text, std::string_view from, std::string_view to) {
  return text_value(jobspec::replace_within(text, from, to, max_value_size));
}

Value call_lower(const Call& call) { return text_value(jobspec::lower_case(call.string(0))); }
Value call_upper(const Call& call) { return text_value(jobspec::upper_case(call.string(0))); }
Value call_title(const Call& call) { return text_value(jobspec::title_case(call.string(0))); }

Value call_chomp(const Call& call) {
  const std::string text = call.string(0);
  return Value::string(text.substr(0, text.find_last_not_of("\r\n") + 1));
}

Value call_indent(const Call& call) {
  require_value_size(call.count(0));
  call.budget().spend(call.count(0));
  return replaced(call.string(1), "\n", "\n" + std::string(call.count(0), ' '));
}

Value call_join(const Call& call) {
  const std::string separator = call.string(0);
  std::string result;
  bool is_first = true;
  for (std::size_t index = 1; index < call.size(); ++index) {
    for (const std::string& piece : call.strings(index)) {
      if (!is_first) result += separator;
      result += piece;
      require_value_size(result.size());
      is_first = false;
    }
  }
  return text_value(std::move(result));
}

Value call_split(const Call& call) {
  Items pieces;
  jobspec::for_each_piece(call.string(1), call.string(0), [&](std::string_view piece) {
    require_value_size(pieces.size() * cost::item);
    pieces.push_back(Value::string(std::string(piece)));
  });
  return Value::list(std::move(pieces));
}

Value call_replace(const Call& call) {
  return replaced(call.string(0), call.string(1), call.string(2));
}

Value call_regex_replace(const Call& call) {
  constexpr std::size_t cost_of_instruction = 512;
  const std::string text = call.string(0);
  const std::string source = call.string(1);
  const std::string replacement = call.string(2);
  call.budget().spend(cost::mistake + source.size() * cost_of_instruction);
  const RE2 pattern(source, RE2::Quiet);
  if (!pattern.ok()) {
    call.budget().spend(max_work / 16);  // It may have failed by growing too large.
    throw ArgumentError(1, "this is not a regular expression: " + pattern.error());
  }
  const auto groups = static_cast<std::size_t>(pattern.NumberOfCapturingGroups()) + 1;
  const auto program_size = static_cast<std::size_t>(pattern.ProgramSize());
  call.budget().spend(program_size * (cost_of_instruction + text.size() * groups / 4));

  std::string result;
  jobspec::Matches matches(pattern, text);
  while (matches.next()) {
    // At worst, each search has to look through all that is left.
    call.budget().spend(cost::node + replacement.size() * cost::byte_examined +
                        matches.rest().size() / 8);
    matches.expand(result.append(matches.gap()), replacement, max_value_size);
    require_value_size(result.size());
  }
  return text_value(result.append(matches.rest()));
}

std::vector<std::string_view> paid_graphemes(const Call& call, std::string_view text) {
  call.budget().spend(text.size() * sizeof(std::string_view) * 2);
  return jobspec::graphemes(text);
}

Value call_strlen(const Call& call) {
  return Value::number(static_cast<Number>(paid_graphemes(call, call.string(0)).size()));
}

Value call_strrev(const Call& call) {
  const std::string text = call.string(0);
  const std::vector<std::string_view> characters = paid_graphemes(call, text);
  std::string result;
  std::for_each(characters.rbegin(), characters.rend(), [&](auto piece) { result += piece; });
  return text_value(std::move(result));
}

Value call_substr(const Call& call) {
  const std::string text = call.string(0);
  const std::vector<std::string_view> characters = paid_graphemes(call, text);
  const long long size = std::ssize(characters);
  const long long offset = call.integer(1);
  const long long first = std::clamp(offset < 0 ? offset + size : offset, 0LL, size);
  const long long length = call.integer(2);
  const long long last = length < 0 ? size : first + std::min(length, size - first);
  std::string result;
  std::for_each(characters.begin() + first, characters.begin() + last,
                [&](auto piece) { result += piece; });
  return Value::string(std::move(result));
}

Value call_trim(const Call& call) {
  const std::string text = call.string(0);
  return Value::string(std::string(jobspec::trim_characters(text, call.string(1))));
}

Value call_trimprefix(const Call& call) {
  const std::string text = call.string(0);
  const std::string prefix = call.string(1);
  return Value::string(text.substr(text.starts_with(prefix) ? prefix.size() : 0));
}

Value call_trimsuffix(const Call& call) {
  const std::string text = call.string(0);
  const std::string suffix = call.string(1);
  return Value::string(text.substr(0, text.size() - (text.ends_with(suffix) ? suffix.size() : 0)));
}

Value call_trimspace(const Call& call) {
  return Value::string(std::string(jobspec::trim_end(jobspec::trim_start(call.string(0)))));
}

}  // namespace

std::span<const Function> string_functions() {
  static constexpr Function functions[] = {
      {"chomp", 1, 1, call_chomp},
      {"indent", 2, 2, call_indent},
      {"join", 2, any_number, call_join},
      {"lower", 1, 1, call_lower},
      {"regex_replace", 3, 3, call_regex_replace},
      {"replace", 3, 3, call_replace},
      {"reverse", 1, 1, call_strrev},
      {"split", 2, 2, call_split},
      {"strlen", 1, 1, call_strlen},
      {"strrev", 1, 1, call_strrev},
      {"substr", 3, 3, call_substr},
      {"title", 1, 1, call_title},
      {"trim", 2, 2, call_trim},
      {"trimprefix", 2, 2, call_trimprefix},
      {"trimspace", 1, 1, call_trimspace},
      {"trimsuffix", 2, 2, call_trimsuffix},
      {"upper", 1, 1, call_upper},
  };
  return functions;
}

}  // namespace hcl
