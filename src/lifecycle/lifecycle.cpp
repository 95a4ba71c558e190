#include "lifecycle/lifecycle.hpp"

#include <csignal>

#include "lifecycle/steps.hpp"

namespace lifecycle {

using model::EventType;
using model::Progress;
using model::Setup;

model::TaskState receive(const model::Alloc& alloc, const jobspec::Task& task, model::Turn& turn) {
  turn.events.push_back({.alloc_id = alloc.id,
                         .task = task.name,
                         .type = EventType::received,
                         .time = turn.now.wall,
                         .message = "Task received by client"});
  return {.name = task.name, .interval_start = turn.now.steady};
}

void settle(Allocation& alloc) {
  if (alloc.state.progress != Progress::live) return;
  settle_checks(alloc);
  for (const Task& task : alloc.tasks) {
    end_restart_delay(alloc, task);
    enforce_deadlines(alloc, task);
  }
  notice_the_end(alloc);
  stop_in_order(alloc);
  start_what_may_start(alloc);
  settle_checks(alloc);  // Services leave with their tasks.
  settle_health(alloc);

  const bool are_all_dead = std::ranges::all_of(alloc.tasks, &Task::is_dead);
  if (are_all_dead && alloc.state.setup != Setup::preparing) {
    alloc.state.progress = Progress::releasing;
    alloc.turn.effects.emplace_back(model::effect::ReleaseAlloc{alloc.state.id});
  }
}

void prepared(Allocation& alloc, const model::Network& network) {
  if (alloc.state.setup != Setup::preparing) return;
  alloc.state.setup = Setup::done;
  alloc.state.network = network;
}

void setup_failed(Allocation& alloc, const std::string& reason) {
  if (alloc.state.progress != Progress::live || alloc.state.setup == Setup::failed) return;
  alloc.state.setup = Setup::failed;
  alloc.state.suspends = false;
  alloc.record_cause({.alloc_id = alloc.state.id, .message = "set-up failed: " + reason});
  // If it fails while being restored, there is something for poststop to tidy up.
  const bool has_run = alloc.any([](const Task& task) { return task.state.is_set_up; });
  for (const Task& task : alloc.tasks) {
    if (task.is_dead() || (has_run && task.is_poststop())) continue;
    alloc.tell(task, EventType::setup_failure, reason).fails_task = true;
    task.state.failed = true;
    if (!task.state.has_run()) finish(alloc, task);
  }
  begin_wind_down(alloc, model::Outcome::failed);
}

void released(Allocation& alloc) {
  if (alloc.state.progress != Progress::releasing) return;
  alloc.state.progress = alloc.state.suspends ? Progress::suspended : Progress::over;
}

void signal(Allocation& alloc, const Task& task, int number, const std::string& why) {
  alloc.tell(task, EventType::signaling, why);
  alloc.turn.effects.emplace_back(model::effect::SignalRun{alloc.run_of(task), number});
}

void repeat_effects(Allocation& alloc) {
  using namespace model::effect;
  using Step = model::Ending::Step;
  std::vector<Any>& effects = alloc.turn.effects;
  if (alloc.state.progress == Progress::releasing)
    effects.emplace_back(ReleaseAlloc{alloc.state.id});
  if (alloc.state.setup == Setup::preparing) effects.emplace_back(PrepareAlloc{alloc.state.id});
  for (const Task& task : alloc.tasks) {
    const model::RunRef run = alloc.run_of(task);
    if (task.state.stage == model::Stage::starting) effects.emplace_back(StartRun{run});
    const std::optional<model::Ending>& ending = task.state.ending;
    if (!ending || ending->step == Step::shutdown_delay) continue;
    effects.emplace_back(
        StopRun{run, ending->step == Step::killed ? SIGKILL : task.spec.kill_signal});
  }
}

}  // namespace lifecycle
