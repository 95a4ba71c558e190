#include "health/watch.hpp"

#include <algorithm>
#include <thread>

namespace health {
namespace {

using namespace std::chrono_literals;
using model::CheckResult;
using model::CheckStatus;
using model::Duration;
using Clock = std::chrono::steady_clock;

// The wait never adds more than a fortieth to the time that the start has taken so far.
Duration pause_after(Duration elapsed, Duration longest) {
  return std::min(std::max<Duration>(elapsed / 40, 10ms), longest);
}

}  // namespace

void await_readiness(const Probe& probe, const OnChange& on_failure) {
  const Clock::time_point began = Clock::now();
  std::string reported;
  Clock::time_point quiet_until;
  for (CheckResult result = probe(); result.status != CheckStatus::success; result = probe()) {
    if (result.output != reported && Clock::now() >= quiet_until) {
      on_failure(result);
      reported = result.output;
      quiet_until = Clock::now() + 250ms;
    }
    std::this_thread::sleep_for(pause_after(Clock::now() - began, 1s));
  }
}

void watch_check(const Probe& probe, const jobspec::Check& check, CheckStatus status,
                 const OnChange& on_change) {
  const Clock::time_point began = Clock::now();
  bool has_passed = false;
  int code = 0;
  int streak = 0;
  for (CheckStatus last = CheckStatus::pending;;) {
    const CheckResult result = probe();
    const bool passes = result.status == CheckStatus::success;
    streak = result.status == last ? streak + 1 : 1;
    last = result.status;
    const int needed = passes ? check.success_before_passing : check.failures_before_critical;
    if (streak >= needed && (result.status != status || result.status_code != code)) {
      status = result.status;
      code = result.status_code;
      on_change(result);
    }
    // Until it first passes it is a readiness probe, which a long interval must not hold up.
    has_passed = has_passed || passes || status == CheckStatus::success;
    std::this_thread::sleep_for(has_passed ? check.interval
                                           : pause_after(Clock::now() - began, check.interval));
  }
}

}  // namespace health
