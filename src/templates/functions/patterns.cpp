// Regular expressions. RE2 has the syntax of Go's.
#include "jobspec/support/matches.hpp"
#include "templates/pattern.hpp"

namespace templates {
namespace {

template <std::size_t subject, std::size_t replacement>
Value replace_matches(const Call& call) {
  const auto pattern = compile(call, 0);
  jobspec::Matches matches(*pattern, call.text(subject));
  std::string out;
  while (matches.next()) {
    call.session.spend(call[replacement].weight());
    matches.expand(out.append(matches.gap()), call.text(replacement), max_bytes);
    check_bytes(out.size());
  }
  return out.append(matches.rest());
}

// A negative `most` finds them all.
List find_matches(const Call& call, Integer most) {
  const auto pattern = compile(call, 0);
  jobspec::Matches matches(*pattern, call.text(1));
  List found;
  while (std::ssize(found) != most && matches.next()) {
    check_count(found.size());
    found.emplace_back(matches.match());
  }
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
