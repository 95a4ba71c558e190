#include <fmt/core.h>

#include "jobspec/support/duration.hpp"
#include "lifecycle/steps.hpp"

namespace lifecycle {
namespace {

using jobspec::format_duration;
using model::Duration;
using model::EventType;
using model::Stage;

// Up to a quarter more, so that tasks that failed together do not come back together.
Duration with_jitter(Duration delay, model::Random& random) {
  const Duration extra(random.below(static_cast<std::uint64_t>(delay.count() / 4)));
  return delay + std::min(extra, Duration::max() - delay);
}

void schedule_restart(Allocation& alloc, const Task& task, Duration delay,
                      std::string_view preface = "") {
  alloc.tell(task, EventType::restarting,
             fmt::format("{}Task restarting in {}", preface, format_duration(delay)));
  model::TaskState& state = task.state;
  state.stage = Stage::delayed;
  state.restart_at = alloc.turn.after(delay);
  state.restarts += 1;
  state.last_restart = alloc.turn.now.wall;
  state.failed = state.succeeded = false;
}

void refuse_restart(Allocation& alloc, const Task& task, std::string why) {
  alloc.tell(task, EventType::not_restarting, std::move(why)).fails_task = true;
  fail(alloc, task);
}

// Somebody waits for a stop to end, so poststop retries only as the file asks, and not for ever.
bool must_give_way_to_stop(Allocation& alloc, const Task& task) {
  const std::optional<model::WindDown>& wind_down = alloc.state.wind_down;
  if (!alloc.is_cancelled() || !wind_down) return false;
  const jobspec::RestartPolicy& policy = task.spec.restart;
  return policy.is_default || task.state.attempts > policy.attempts ||
         alloc.turn.is_due(wind_down->kill_at);
}

constexpr const char* stop_forbids_restart = "The allocation is being stopped";

}  // namespace

void after_trouble(Allocation& alloc, const Task& task, bool is_permanent) {
  if (alloc.state.wind_down && !task.is_poststop()) {
    judge_trouble_at_the_end(alloc, task);
    return finish(alloc, task);
  }
  const jobspec::RestartPolicy& policy = task.spec.restart;
  model::TaskState& state = task.state;
  // What has started before was broken by an edit or a rebuild, and the next may mend it.
  const bool may_be_mended = policy.mode == jobspec::RestartMode::delay && state.started_at;
  if (is_permanent && !may_be_mended) return refuse_restart(alloc, task, "Error was unrecoverable");

  const model::Steady now = alloc.turn.now.steady;
  if (now - state.interval_start >= policy.interval && !alloc.is_cancelled()) {
    state.interval_start = now;
    state.attempts = 0;
  }
  state.attempts += 1;

  const bool has_attempt = state.attempts <= policy.attempts;
  if (!has_attempt && policy.mode == jobspec::RestartMode::fail) {
    return refuse_restart(
        alloc, task,
        policy.attempts == 0
            ? "Policy allows no restarts"
            : fmt::format("Exceeded allowed attempts {} in interval {} and mode is \"fail\"",
                          policy.attempts, format_duration(policy.interval)));
  }
  if (must_give_way_to_stop(alloc, task)) return refuse_restart(alloc, task, stop_forbids_restart);
  if (has_attempt)
    return schedule_restart(alloc, task, with_jitter(policy.delay, alloc.turn.random));
  schedule_restart(alloc, task, policy.interval - (now - state.interval_start),
                   "Exceeded allowed attempts, applying a delay - ");
}

void fail(Allocation& alloc, const Task& task) {
  task.state.failed = true;
  alloc.record_cause(task.state.trouble.value_or(alloc.blame(task, "failed")));
  finish(alloc, task);
}

void restart_at_once(Allocation& alloc, const Task& task) {
  task.state.trouble.reset();
  schedule_restart(alloc, task, Duration());
}

void end_restart_delay(Allocation& alloc, const Task& task) {
  if (task.state.stage != Stage::delayed) return;
  if (task.is_poststop() && task.state.trouble && must_give_way_to_stop(alloc, task)) {
    return refuse_restart(alloc, task, stop_forbids_restart);
  }
  if (!alloc.turn.is_due(task.state.restart_at)) return;
  task.state.restart_at.reset();
  task.state.stage = Stage::waiting;
  if (!task.is(jobspec::Hook::main) || alloc.state.wind_down) return;
  for (const Task& other : alloc.tasks) {
    if (!other.spec.lifecycle.rerun || !other.state.succeeded) continue;
    restart(alloc, other, fmt::format("Main task \"{}\" is restarting", task.spec.name));
    end_restart_delay(alloc, other);
  }
}

void restart(Allocation& alloc, const Task& task, const std::string& why, bool skips_delay) {
  model::TaskState& state = task.state;
  if (state.stage == Stage::waiting) return;
  alloc.tell(task, EventType::restart_signaled, why);
  state.has_been_up = false;
  if (state.has_run()) return end_run(alloc, task, model::Ending::Purpose::restart, skips_delay);
  if (state.stage == Stage::dead) return restart_at_once(alloc, task);
  state.restart_at = alloc.turn.now.steady;  // This restart has been counted.
}

}  // namespace lifecycle
