#include "lifecycle/steps.hpp"

namespace lifecycle {
namespace {

using jobspec::Hook;
using model::Progress;
using model::Stage;

constexpr const char* lost_in_reboot = "its processes were gone, as after a reboot";

bool have_main_tasks_ended(const Allocation& alloc) {
  return !alloc.any([](const Task& task) { return task.is(Hook::main) && !task.is_dead(); });
}

void start_over(Allocation& alloc, const Task& task) {
  model::TaskState& state = task.state;
  if (state.is_set_up) {
    alloc.tell(task, model::EventType::restarting, "Task starting again after a reboot");
  }
  forget_run(task);
  state.stage = Stage::waiting;
  state.has_been_up = state.succeeded = state.failed = false;
  state.trouble.reset();
  state.finished_at.reset();
}

void start_from_prestart(Allocation& alloc) {
  alloc.state.suspends = false;
  alloc.state.wind_down.reset();
  alloc.state.cause.reset();
  for (const Task& task : alloc.tasks) {
    if (!task.is(Hook::main) || !task.state.succeeded) start_over(alloc, task);
  }
  model::Health& health = alloc.state.health;
  health.is_up = false;
  health.passing_since.reset();
  if (health.deadline) health.deadline = alloc.turn.after(alloc.group.update.healthy_deadline);
}

void leave_only_poststop(Allocation& alloc) {
  const bool was_at_work = !alloc.state.wind_down;
  for (const Task& task : alloc.tasks) {
    if (task.is_dead() || task.is_poststop()) continue;
    if (was_at_work && !task.is_long_lived) {
      model::Cause cause = alloc.blame(task, std::string("was lost: ") + lost_in_reboot);
      cause.outcome = model::Outcome::lost;
      alloc.record_cause(cause);
    }
    finish(alloc, task);
  }
  for (const Task& task : alloc.tasks) {
    if (task.is_poststop() && task.state.has_run()) start_over(alloc, task);
  }
}

}  // namespace

void reboot(Allocation& alloc) {
  model::Alloc& state = alloc.state;
  if (state.is_over() || (state.progress == Progress::releasing && !state.suspends)) return;
  for (const Task& task : alloc.tasks) {
    if (task.state.stage != Stage::running) continue;
    tell_exit(alloc, task, {.exit = {.code = -1, .message = lost_in_reboot}});
  }
  if (state.suspends || (!state.wind_down && !have_main_tasks_ended(alloc))) {
    start_from_prestart(alloc);
  } else {
    leave_only_poststop(alloc);
  }
  state.progress = Progress::live;
  state.checks.clear();
  if (state.setup == model::Setup::done) state.setup = model::Setup::preparing;
}

}  // namespace lifecycle
