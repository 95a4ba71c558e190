#include <fmt/core.h>
#include <re2/re2.h>

#include "jobspec/validate/rules.hpp"

namespace jobspec {

// A short expression may compile to a large program, and a loop may make thousands of them.
void check_regular_expression(const Block& block, std::string_view field, Findings& findings) {
  constexpr std::size_t most_instructions = 1'000'000;
  std::size_t& compiled = findings.instructions_compiled();
  if (!block.has(field) || compiled > most_instructions) return;
  const RE2 pattern(std::string(block.text(field)), RE2::Quiet);
  if (pattern.ok()) {
    compiled += static_cast<std::size_t>(pattern.ProgramSize());
  } else {
    if (pattern.error_code() == RE2::ErrorPatternTooLarge) compiled += most_instructions;
    findings.error(block.span_of(field),
                   fmt::format("{} is no regular expression: {}", field, pattern.error()));
  }
  if (compiled > most_instructions) {
    findings.error(block.span_of(field),
                   fmt::format("this job's regular expressions pass the limit of {} instructions",
                               most_instructions));
  }
}

}  // namespace jobspec
