// Regular expressions. RE2 has the syntax of Go's.
#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "jobspec/support/text.hpp"
#include "templates/characters.hpp"
#include "templates/pattern.hpp"

namespace templates {
namespace {

using Groups = std::vector<re2::StringPiece>;

// Calls visit(offset, groups) for each match, until it returns false.
template <class Visit>
void for_each_match(const RE2& pattern, const std::string& text, const Visit& visit) {
  Groups groups(1 + pattern.NumberOfCapturingGroups());
  std::size_t last_end = std::string::npos;
  for (std::size_t from = 0;
       from <= text.size() && pattern.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(),
                                            static_cast<int>(groups.size()));) {
    const std::size_t start = groups[0].data() - text.data();
    const std::size_t end = start + groups[0].size();
    // An empty match right after another does not count.
    if (end != last_end && !visit(start, groups)) return;
    last_end = from = end;
    if (start == end) {
      from +=
          std::max<std::size_t>(1, first_characters(std::string_view(text).substr(end), 1).size());
    }
  }
}

std::string_view group_named(const RE2& pattern, const Groups& groups, const std::string& name) {
  const auto& names = pattern.NamedCapturingGroups();
  const auto named = names.find(name);
  const auto index =
      named != names.end() ? named->second : jobspec::parse_integer(name).value_or(-1);
  if (index < 0 || index >= std::ssize(groups)) return {};
  return {groups[index].data(), groups[index].size()};
}

// Fills in $1, $name and ${name}.
void expand(std::string& out, std::string_view rest, const RE2& pattern, const Groups& groups) {
  const auto is_in_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  for (std::size_t dollar = 0; (dollar = rest.find('$')) != std::string::npos;) {
    out += rest.substr(0, dollar);
    rest.remove_prefix(dollar + 1);
    const std::size_t brace = rest.starts_with('{') ? 1 : 0;
    const std::string name(rest.begin() + brace,
                           std::find_if_not(rest.begin() + brace, rest.end(), is_in_name));
    if (name.empty() || (brace == 1 && !rest.substr(1 + name.size()).starts_with('}'))) {
      out += '$';
      if (rest.starts_with('$')) rest.remove_prefix(1);
    } else {
      out += group_named(pattern, groups, name);
      rest.remove_prefix(name.size() + (2 * brace));
    }
    check_bytes(out.size());
  }
  out += rest;
}

template <std::size_t subject, std::size_t replacement>
Value replace_matches(const Call& call) {
  const auto pattern = compile(call, 0);
  const std::string& text = call.text(subject);
  std::string out;
  std::size_t copied = 0;
  for_each_match(*pattern, text, [&](std::size_t start, const Groups& groups) {
    call.session.spend(call[replacement].weight());
    out.append(text, copied, start - copied);
    expand(out, call.text(replacement), *pattern, groups);
    copied = start + groups[0].size();
    return true;
  });
  return out + text.substr(copied);
}

List find_matches(const Call& call, Integer most) {
  List found;
  if (most == 0) return found;
  for_each_match(*compile(call, 0), call.text(1), [&](std::size_t, const Groups& groups) {
    check_count(found.size());
    found.emplace_back(std::string(groups[0]));
    return std::ssize(found) != most;
  });
  return found;
}

Value first_match(const Call& call) {
  const List found = find_matches(call, 1);
  return found.empty() ? "" : found.front();
}

Value has_match(const Call& call) { return RE2::PartialMatch(call.text(1), *compile(call, 0)); }

constexpr Function pattern_helpers[] = {
    {"regexMatch", 2, 2, has_match},
    {"regexReplaceAll", 3, 3, replace_matches<2, 1>},
    {"sprig_regexMatch", 2, 2, has_match},
    {"sprig_regexReplaceAll", 3, 3, replace_matches<1, 2>},
    {"sprig_regexFind", 2, 2, first_match},
    {"sprig_regexFindAll", 3, 3,
     [](const Call& call) -> Value { return find_matches(call, call[2].integer()); }},
};

}  // namespace

std::unique_ptr<RE2> compile(const Call& call, std::size_t index) {
  constexpr std::size_t cost_of_instruction = 128;
  auto pattern = std::make_unique<RE2>(call.text(index), RE2::Quiet);
  // RE2 quotes the pattern after the colon.
  if (!pattern->ok()) {
    throw Failure("bad regular expression: " +
                  pattern->error().substr(0, pattern->error().find(':')));
  }
  call.session.spend(cost_of_instruction * pattern->ProgramSize());
  return pattern;
}

Functions pattern_functions() { return pattern_helpers; }

}  // namespace templates
