#include <fmt/core.h>

#include <csignal>

#include "jobspec/support/duration.hpp"
#include "lifecycle/steps.hpp"

namespace lifecycle {
namespace {

using jobspec::format_duration;
using model::Ending;
using model::EventType;
using model::Stage;

void send_kill_signal(Allocation& alloc, const Task& task, Ending::Purpose purpose) {
  task.state.ending = {purpose, Ending::Step::signalled, alloc.turn.after(task.spec.kill_timeout)};
  alloc.turn.effects.emplace_back(
      model::effect::StopRun{alloc.run_of(task), task.spec.kill_signal});
}

void advance_ending(Allocation& alloc, const Task& task) {
  std::optional<Ending>& ending = task.state.ending;
  const auto is_past = [&](Ending::Step step) {
    return ending && ending->step == step && alloc.turn.is_due(ending->deadline);
  };
  if (ending && is_past(Ending::Step::shutdown_delay))
    send_kill_signal(alloc, task, ending->purpose);
  if (is_past(Ending::Step::signalled)) kill_run(alloc, task);
}

void time_out(Allocation& alloc, const Task& task) {
  const std::string limit = format_duration(task.spec.timeout.value_or(model::Duration()));
  alloc.tell(task, EventType::timed_out, "Task ran for longer than its timeout of " + limit);
  task.state.trouble = alloc.blame(task, "timed out after " + limit);
  task.state.trouble->outcome = model::Outcome::timeout;
  announce_kill(alloc, task);
  end_run(alloc, task, Ending::Purpose::retry);
}

void give_up_on_readiness(Allocation& alloc, const Task& task) {
  const jobspec::Ready ready = task.spec.ready.value_or(jobspec::Ready{});
  const std::string last_probe =
      ready.log.empty() ? task.state.waiting_for
                        : fmt::format("no line of its output matches \"{}\"", ready.log);
  const std::string detail = fmt::format("not ready within {}{}{}", format_duration(ready.timeout),
                                         last_probe.empty() ? "" : ": ", last_probe);
  alloc.tell(task, EventType::not_ready, "Task was " + detail);
  task.state.trouble = alloc.blame(task, "was " + detail);
  announce_kill(alloc, task);
  end_run(alloc, task, Ending::Purpose::retry);
}

}  // namespace

void start_run(Allocation& alloc, const Task& task) {
  if (!task.state.is_set_up) alloc.tell(task, EventType::task_setup, "Building Task Directory");
  task.state.is_set_up = true;
  task.state.stage = Stage::starting;
  task.state.run_id = alloc.turn.random.id();
  alloc.turn.effects.emplace_back(model::effect::StartRun{alloc.run_of(task)});
}

void end_run(Allocation& alloc, const Task& task, Ending::Purpose purpose, bool skips_delay) {
  if (task.state.ending) {
    task.state.ending->purpose = purpose;  // Its deadline stands.
    return;
  }
  // A run that has failed has no requests left to drain.
  const bool is_orderly = purpose == Ending::Purpose::stop || purpose == Ending::Purpose::restart;
  const model::Duration delay = task.spec.shutdown_delay;
  if (!is_orderly || delay == model::Duration() || task.state.stage != Stage::running) {
    return send_kill_signal(alloc, task, purpose);
  }
  const std::string what =
      fmt::format("shutdown_delay of {} before killing the task.", format_duration(delay));
  if (skips_delay) {
    alloc.tell(task, EventType::skipping_shutdown_delay, "Skipping " + what);
    return send_kill_signal(alloc, task, purpose);
  }
  alloc.tell(task, EventType::waiting_for_shutdown_delay, "Waiting for " + what);
  task.state.ending = {purpose, Ending::Step::shutdown_delay, alloc.turn.after(delay)};
}

void kill_run(Allocation& alloc, const Task& task) {
  std::optional<Ending>& ending = task.state.ending;
  if (!ending || ending->step == Ending::Step::killed) return;
  ending->step = Ending::Step::killed;
  task.state.needed_sigkill = true;
  alloc.turn.effects.emplace_back(model::effect::StopRun{alloc.run_of(task), SIGKILL});
}

void enforce_deadlines(Allocation& alloc, const Task& task) {
  const bool lacks_variable =
      task.state.stage == Stage::starting && !task.state.waiting_for.empty();
  // Only poststop is spared by a stop, which must not then wait for ever.
  if (lacks_variable && !task.state.ending && task.is_poststop() && alloc.is_cancelled()) {
    fail_template(alloc, task, task.state.waiting_for);
  }
  if (!task.state.ending && alloc.turn.is_due(task.state.timeout_at)) time_out(alloc, task);
  if (!task.state.ending && alloc.turn.is_due(task.state.ready_by))
    give_up_on_readiness(alloc, task);
  advance_ending(alloc, task);
}

void fail_template(Allocation& alloc, const Task& task, const std::string& reason) {
  alloc.tell(task, EventType::killing, "Template failed: " + reason).fails_task = true;
  task.state.trouble = alloc.blame(task, "has a template that failed: " + reason);
  end_run(alloc, task, Ending::Purpose::fail);
}

void announce_kill(Allocation& alloc, const Task& task) {
  alloc.tell(task, EventType::killing,
             fmt::format("Sent interrupt. Waiting {} before force killing",
                         format_duration(task.spec.kill_timeout)));
}

void forget_run(const Task& task) {
  model::TaskState& state = task.state;
  state.run_id.clear();
  state.handle = {};
  state.waiting_for.clear();
  state.ending.reset();
  state.ready_by = state.timeout_at = state.restart_at = std::nullopt;
}

void finish(Allocation& alloc, const Task& task) {
  forget_run(task);
  task.state.stage = Stage::dead;
  task.state.finished_at = alloc.turn.now.wall;
}

}  // namespace lifecycle
