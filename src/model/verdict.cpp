#include "model/verdict.hpp"

#include <fmt/core.h>

#include "jobspec/support/signals.hpp"

namespace model {

std::string exit_in_words(const Exit& exit) {
  if (exit.code < 0) return "was lost: " + exit.message;
  if (exit.oom_killed) return fmt::format("ran out of memory (exit code {})", exit.code);
  if (exit.signal == 0) return fmt::format("exited with code {}", exit.code);
  return fmt::format("was killed by {} (exit code {})", jobspec::signal_name(exit.signal),
                     exit.code);
}

Verdict verdict_for(const Cause& cause) {
  const int code = cause.exit_code.value_or(failure_exit_code);
  return {cause.outcome, cause.outcome == Outcome::timeout ? timeout_exit_code : code, cause};
}

}  // namespace model
