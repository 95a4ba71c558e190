#include <fmt/core.h>

#include "lifecycle/steps.hpp"

namespace lifecycle {
namespace {

using model::EventType;
using model::Outcome;
using Purpose = model::Ending::Purpose;

// Lower ranks are stopped first: the leader, other tasks, sidecars, and last those that stay for
// poststop. A task ranks above all that come after it.
std::vector<std::size_t> stop_ranks(const Allocation& alloc) {
  const std::size_t tier = alloc.tasks.size();
  std::vector<std::size_t> ranks;
  ranks.reserve(tier);
  for (const Task& task : alloc.tasks) {
    const jobspec::Lifecycle& lifecycle = task.spec.lifecycle;
    ranks.push_back(tier * (lifecycle.until_poststop ? 3
                            : task.spec.leader       ? 0
                            : lifecycle.sidecar      ? 2
                                                     : 1));
  }
  // Validation has ruled out cycles, so this ends.
  for (bool has_risen = true; has_risen;) {
    has_risen = false;
    for (std::size_t index = 0; index < tier; ++index) {
      const Task& task = alloc.tasks[index];
      if (task.is_poststop() || !task.state.has_run()) continue;
      for (const std::string& name : task.spec.lifecycle.after) {
        const Task* awaited = alloc.find(name);
        if (awaited == nullptr) continue;
        // What poststop must wait for cannot itself wait for poststop.
        if (task.spec.lifecycle.until_poststop && !awaited->spec.lifecycle.until_poststop) continue;
        std::size_t& rank = ranks[static_cast<std::size_t>(awaited - alloc.tasks.data())];
        if (rank > ranks[index]) continue;
        rank = ranks[index] + 1;
        has_risen = true;
      }
    }
  }
  return ranks;
}

void stop_task(Allocation& alloc, const Task& task, bool skips_delay) {
  if (!task.state.ending || task.state.ending->purpose == Purpose::restart) {
    announce_kill(alloc, task);
    if (!task.state.has_run()) return finish(alloc, task);
    end_run(alloc, task, Purpose::stop, skips_delay);
  }
  std::optional<model::Ending>& ending = task.state.ending;
  if (skips_delay && ending && ending->step == model::Ending::Step::shutdown_delay) {
    ending->deadline = alloc.turn.now.steady;
  }
  enforce_deadlines(alloc, task);
}

void end_because(Allocation& alloc, Outcome outcome, EventType type, const std::string& message) {
  for (const Task& task : alloc.tasks) {
    if (!task.is_dead() && !task.is_poststop()) alloc.tell(task, type, message);
  }
  begin_wind_down(alloc, outcome);
}

}  // namespace

void notice_the_end(Allocation& alloc) {
  if (alloc.state.wind_down) return;
  const auto is_at_work = [](const Task& task) {
    const bool is_sidecar = task.is_long_lived && !task.is(jobspec::Hook::main);
    return !task.is_dead() && !task.is_poststop() && !is_sidecar;
  };
  if (const std::optional<model::Cause> cause = alloc.state.cause) {
    end_because(alloc, cause->outcome, EventType::sibling_failed,
                fmt::format("Task's sibling \"{}\" failed", cause->task));
  } else if (alloc.any([](const Task& task) { return task.spec.leader && task.is_dead(); })) {
    end_because(alloc, Outcome::complete, EventType::leader_dead, "Leader Task in Group dead");
  } else if (!alloc.any(is_at_work)) {
    end_because(alloc, Outcome::complete, EventType::main_dead, "Main tasks in the group died");
  }
}

void begin_wind_down(Allocation& alloc, Outcome outcome) {
  if (alloc.state.wind_down) return;
  alloc.state.wind_down = {.outcome = outcome,
                           .not_before = alloc.turn.after(alloc.group.shutdown_delay)};
  for (const Task& task : alloc.tasks) judge_trouble_at_the_end(alloc, task);
}

// The app that dies under a passing test fails the job, though its policy would have restarted it.
// One that falls over because runner has stopped another task does not.
void judge_trouble_at_the_end(Allocation& alloc, const Task& task) {
  const model::TaskState& state = task.state;
  std::optional<model::WindDown>& wind_down = alloc.state.wind_down;
  if (!state.trouble || !wind_down || wind_down->outcome != Outcome::complete) return;
  const bool left_quietly =
      state.trouble->outcome != Outcome::timeout && state.last_exit && state.last_exit->code == 0;
  const bool is_knock_on = alloc.any([](const Task& other) {
    return other.is_dead() && other.state.last_exit && !other.state.succeeded &&
           !other.state.trouble;
  });
  if (left_quietly || is_knock_on) return;
  alloc.record_cause(*state.trouble);
  wind_down->outcome = state.trouble->outcome;
}

void stop_in_order(Allocation& alloc) {
  if (!alloc.state.wind_down) return;
  const model::WindDown how = *alloc.state.wind_down;
  const bool is_poststop_over = how.kills_poststop || !alloc.any([](const Task& task) {
    return task.is_poststop() && !task.is_dead();
  });
  const auto is_spared = [&](const Task& task) {
    if (task.is_poststop()) return !how.kills_poststop;
    const bool stays = task.spec.lifecycle.until_poststop && task.state.is_up();
    return stays && !is_poststop_over;
  };

  std::vector<std::size_t> running;
  for (std::size_t index = 0; index < alloc.tasks.size(); ++index) {
    const Task& task = alloc.tasks[index];
    if (task.is_dead() || is_spared(task)) continue;
    if (task.state.has_run()) {
      running.push_back(index);
    } else {
      stop_task(alloc, task, how.skips_delays);
    }
  }
  if (running.empty()) return;

  const bool is_out_of_time = alloc.turn.is_due(how.kill_at);
  if (!is_out_of_time && !how.skips_delays && !alloc.turn.is_due(how.not_before)) return;
  const std::vector<std::size_t> ranks = stop_ranks(alloc);
  const std::size_t lowest =
      ranks[std::ranges::min(running, {}, [&](std::size_t index) { return ranks[index]; })];
  for (const std::size_t index : running) {
    if (ranks[index] != lowest && !is_out_of_time) continue;
    stop_task(alloc, alloc.tasks[index], how.skips_delays || is_out_of_time);
    if (is_out_of_time) kill_run(alloc, alloc.tasks[index]);
  }
}

void cancel(Allocation& alloc, const Cancel& how) {
  model::Alloc& state = alloc.state;
  state.suspends = false;
  if (state.progress == model::Progress::suspended) state.progress = model::Progress::over;
  if (state.progress != model::Progress::live) return;
  notice_the_end(alloc);  // What has already happened comes first.
  begin_wind_down(alloc, how.outcome);
  if (!state.wind_down) return;
  model::WindDown& wind_down = *state.wind_down;
  wind_down.skips_delays |= how.skips_delays;
  wind_down.kills_poststop |= how.kills_poststop;
  if (!how.budget) return;
  const model::Steady kill_at = alloc.turn.after(*how.budget);
  wind_down.kill_at = std::min(wind_down.kill_at.value_or(kill_at), kill_at);
}

void suspend(Allocation& alloc) {
  if (alloc.state.progress != model::Progress::live) return;
  notice_the_end(alloc);
  if (alloc.state.wind_down) return;
  alloc.state.suspends = true;
  begin_wind_down(alloc, Outcome::stopped);
}

}  // namespace lifecycle
