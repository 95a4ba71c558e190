#include <fmt/core.h>

#include "lifecycle/steps.hpp"
#include "model/verdict.hpp"

namespace lifecycle {
namespace {

namespace report = model::report;
using model::EventType;
using model::Stage;
using Purpose = model::Ending::Purpose;

// What is wrong, if anything, with an exit that runner did not bring about.
std::optional<model::Cause> fault_in(const Allocation& alloc, const Task& task,
                                     const model::Exit& exit) {
  const bool is_early = task.state.ready_by && is_readiness_awaited(alloc, task);
  if (exit.code == 0 && !exit.oom_killed && !task.is_long_lived && !is_early) return std::nullopt;
  std::string what = exit_in_words(exit);
  if (task.state.ready_by) {
    what += " before it was ready";
  } else if (exit.code == 0 && task.is_long_lived) {
    what += ", though it should keep running";
  }
  model::Cause cause = alloc.blame(task, what);
  if (exit.code > 0) cause.exit_code = exit.code;
  return cause;
}

// The run is gone. `purpose` is why runner was ending it, if it was.
void conclude(Allocation& alloc, const Task& task, Purpose purpose) {
  forget_run(task);
  switch (purpose) {
    case Purpose::stop: return finish(alloc, task);
    case Purpose::restart: return restart_at_once(alloc, task);
    case Purpose::retry: return after_trouble(alloc, task);
    case Purpose::fail: return fail(alloc, task);
  }
}

void hear(Allocation& alloc, const Task& task, const report::Notice& notice) {
  alloc.tell(task, notice.type, notice.message);
}

void hear(Allocation& /*alloc*/, const Task& task, const report::Waiting& waiting) {
  if (task.state.stage == Stage::starting || task.state.ready_by)
    task.state.waiting_for = waiting.what;
}

void hear(Allocation& alloc, const Task& task, const report::Abandoned& /*abandoned*/) {
  if (task.state.ending) return conclude(alloc, task, task.state.ending->purpose);
  task.state.trouble = alloc.blame(task, "was lost while it was being set up");
  conclude(alloc, task, Purpose::retry);
}

void hear(Allocation& alloc, const Task& task, const report::StartFailed& failure) {
  const bool is_download = failure.step == report::StartFailed::Step::artifacts;
  alloc.tell(task, is_download ? EventType::artifact_download_failed : EventType::driver_failure,
             failure.reason);
  if (task.state.ending) return conclude(alloc, task, task.state.ending->purpose);
  task.state.trouble = alloc.blame(task, "could not start: " + failure.reason);
  forget_run(task);
  after_trouble(alloc, task, failure.is_permanent);
}

void hear(Allocation& alloc, const Task& task, const report::Started& started) {
  model::TaskState& state = task.state;
  if (state.stage != Stage::starting) return;  // A shim says it again to each new supervisor.
  model::Event& event = alloc.tell(task, EventType::started, "Task started by client");
  event.time = started.time;
  event.logs = started.handle.logs;
  state.stage = Stage::running;
  state.handle = started.handle;
  state.started_at = started.time;
  state.finished_at.reset();
  state.running_since = alloc.turn.now.steady;
  state.waiting_for.clear();
  if (state.ending) return;
  state.trouble.reset();
  state.needed_sigkill = false;
  if (state.restarts > 0 && !alloc.state.health.is_up) doubt_group_checks(alloc);
  if (task.spec.timeout) state.timeout_at = alloc.turn.after(*task.spec.timeout);
  if (task.spec.ready) {
    state.ready_by = alloc.turn.after(task.spec.ready->timeout);
  } else {
    state.has_been_up = true;
  }
}

void hear(Allocation& alloc, const Task& task, const report::Ready& /*ready*/) {
  if (!task.state.ready_by || task.state.ending) return;
  alloc.tell(task, EventType::ready, "Task is ready");
  task.state.ready_by.reset();
  task.state.waiting_for.clear();
  task.state.has_been_up = true;
}

void hear(Allocation& alloc, const Task& task, const report::Exited& exited) {
  tell_exit(alloc, task, exited);
  const std::optional<model::Ending> ending = task.state.ending;
  const bool is_stopped = ending && ending->purpose == Purpose::stop;
  if (is_stopped) alloc.tell(task, EventType::killed, "Task successfully killed");
  if (ending && (exited.was_prompted || !is_stopped)) return conclude(alloc, task, ending->purpose);

  task.state.trouble = fault_in(alloc, task, exited.exit);
  task.state.succeeded = !task.state.trouble;
  if (task.state.trouble && !is_stopped) return conclude(alloc, task, Purpose::retry);
  judge_trouble_at_the_end(alloc, task);
  finish(alloc, task);
}

void hear(Allocation& alloc, const Task& task, const report::TemplatesChanged& change) {
  if (task.state.ending || (alloc.state.wind_down && change.restarts)) return;
  if (change.restarts) return restart(alloc, task, "Template with change_mode restart re-rendered");
  for (const int number : change.signals) signal(alloc, task, number, "Template re-rendered");
}

void hear(Allocation& alloc, const Task& task, const report::TemplateFailed& failure) {
  if (!task.state.ending) fail_template(alloc, task, failure.reason);
}

}  // namespace

void tell_exit(Allocation& alloc, const Task& task, const report::Exited& exited) {
  const model::Exit& exit = exited.exit;
  std::string text = fmt::format("Exit Code: {}", exit.code);
  if (exit.signal != 0) text += fmt::format(", Signal: {}", exit.signal);
  if (!exit.message.empty()) text += fmt::format(", Exit Message: \"{}\"", exit.message);
  model::Event& event = alloc.tell(task, EventType::terminated, std::move(text));
  event.exit = exit;
  event.logs = exited.logs;
  if (exited.time != model::Wall()) event.time = exited.time;
  task.state.last_exit = exit;
}

void reported(Allocation& alloc, const model::input::RunReport& input) {
  const Task* task = alloc.find(input.run.task);
  if (task == nullptr || !task->state.has_run() || task->state.run_id != input.run.run_id) return;
  std::visit([&](const auto& news) { hear(alloc, *task, news); }, input.report);
}

}  // namespace lifecycle
