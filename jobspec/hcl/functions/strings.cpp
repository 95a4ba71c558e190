#include <fmt/core.h>
#include <re2/re2.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

void append_within_limit(std::string& text, std::string_view more) {
  require_value_size(text.size() + more.size());
  text += more;
}

// Calls `visit` with each piece. An empty separator splits between characters.
template <class Visit>
void for_each_piece(std::string_view text, std::string_view separator, Visit visit) {
  if (separator.empty()) {
    for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
      size = jobspec::first_character(text).size;
      visit(text.substr(0, size));
    }
    return;
  }
  // Unlike find(), memmem takes linear time on any input.
  while (const void* found = memmem(text.data(), text.size(), separator.data(), separator.size())) {
    const auto size = static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
    visit(text.substr(0, size));
    text.remove_prefix(size + separator.size());
  }
  visit(text);
}

Value replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(from.empty() ? to : "");
  for_each_piece(text, from, [&](std::string_view piece) {
    result += piece;
    append_within_limit(result, to);
  });
  if (!from.empty()) result.resize(result.size() - to.size());
  return text_value(std::move(result));
}

template <class Change>
Value with_each_character(std::string_view text, Change change) {
  std::string result;
  for_each_piece(text, "", [&](std::string_view character) {
    const auto code = static_cast<utf8proc_int32_t>(jobspec::first_character(character).code);
    jobspec::append_character(result, static_cast<char32_t>(change(code)));
  });
  return text_value(std::move(result));
}

// The library would capitalise ß, which Nomad leaves alone.
utf8proc_int32_t capital_of(utf8proc_int32_t code) {
  return code == U'ß' ? code : utf8proc_toupper(code);
}

Value call_lower(const Call& call) { return with_each_character(call.string(0), utf8proc_tolower); }
Value call_upper(const Call& call) { return with_each_character(call.string(0), capital_of); }

Value call_title(const Call& call) {
  bool starts_word = true;
  return with_each_character(call.string(0), [&](utf8proc_int32_t code) {
    const utf8proc_int32_t changed = starts_word && code != U'ß' ? utf8proc_totitle(code) : code;
    const auto character = static_cast<char32_t>(code);
    const bool is_in_word =
        character == '_' || jobspec::is_letter(character) || jobspec::is_digit_or_mark(character);
    starts_word = character < 0x80 ? !is_in_word : jobspec::is_space(character);
    return changed;
  });
}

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
      append_within_limit(result, piece);
      is_first = false;
    }
  }
  return text_value(std::move(result));
}

Value call_split(const Call& call) {
  Items pieces;
  for_each_piece(call.string(1), call.string(0), [&](std::string_view piece) {
    require_value_size(pieces.size() * cost::item);
    pieces.push_back(Value::string(std::string(piece)));
  });
  return Value::list(std::move(pieces));
}

Value call_replace(const Call& call) {
  return replaced(call.string(0), call.string(1), call.string(2));
}

using Groups = std::vector<re2::StringPiece>;

std::string_view group_text(const RE2& pattern, const Groups& groups, const std::string& name) {
  const auto named = pattern.NamedCapturingGroups().find(name);
  const long long index = named != pattern.NamedCapturingGroups().end()
                              ? named->second
                              : jobspec::parse_integer(name).value_or(-1);
  if (index < 0 || index >= std::ssize(groups)) return {};
  const re2::StringPiece& group = groups[static_cast<std::size_t>(index)];
  return {group.data(), group.size()};
}

// In the replacement, $1, $name and ${name} are groups, and $$ is a dollar.
void append_replacement(std::string& result, std::string_view replacement, const RE2& pattern,
                        const Groups& groups) {
  constexpr std::string_view name_characters =
      "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  for (std::size_t dollar = 0; (dollar = replacement.find('$')) != std::string_view::npos;) {
    result += replacement.substr(0, dollar);
    replacement.remove_prefix(dollar + 1);
    const std::size_t braces = replacement.starts_with('{') ? 1 : 0;
    const std::size_t end =
        std::min(replacement.find_first_not_of(name_characters, braces), replacement.size());
    if (end == braces || (braces > 0 && !replacement.substr(end).starts_with('}'))) {
      result += '$';
      if (replacement.starts_with('$')) replacement.remove_prefix(1);
      continue;
    }
    const std::string name(replacement.substr(braces, end - braces));
    append_within_limit(result, group_text(pattern, groups, name));
    replacement.remove_prefix(end + braces);
  }
  append_within_limit(result, replacement);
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
  Groups groups(static_cast<std::size_t>(pattern.NumberOfCapturingGroups()) + 1);
  const auto program_size = static_cast<std::size_t>(pattern.ProgramSize());
  call.budget().spend(program_size * (cost_of_instruction + text.size() * groups.size() / 4));

  std::string result;
  std::size_t copied = 0;
  for (std::size_t from = 0;
       from <= text.size() && pattern.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(),
                                            static_cast<int>(groups.size()));) {
    // At worst, each search has to look through all that is left.
    call.budget().spend(cost::node + replacement.size() * cost::byte_examined +
                        (text.size() - from) / 8);
    const auto start = static_cast<std::size_t>(groups[0].data() - text.data());
    const std::size_t end = start + groups[0].size();
    result.append(text, copied, start - copied);
    // An empty match that touches the match before it does not count.
    if (end > copied || from == 0) append_replacement(result, replacement, pattern, groups);
    copied = end;
    const std::string_view rest = std::string_view(text).substr(from);
    from = std::max(end, from + (rest.empty() ? 1 : jobspec::first_character(rest).size));
  }
  return text_value(result.append(text, copied));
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
  const std::string cutset = call.string(1);
  std::set<std::string_view> unwanted;
  for_each_piece(cutset, "", [&](std::string_view character) { unwanted.insert(character); });
  const char* first = nullptr;
  const char* last = nullptr;
  for_each_piece(text, "", [&](std::string_view character) {
    if (unwanted.contains(character)) return;
    if (first == nullptr) first = character.data();
    last = character.data() + character.size();
  });
  return Value::string(first != nullptr ? std::string(first, last) : "");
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
