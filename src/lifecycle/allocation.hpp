#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "model/job_state.hpp"
#include "model/turn.hpp"

// The rules for one allocation. They do no I/O and read no clock.
namespace lifecycle {

// A task's state beside its jobspec.
struct Task {
  const jobspec::Task& spec;
  model::TaskState& state;
  bool is_long_lived;  // It is meant to run until it is stopped, so even exit code 0 is a failure.

  [[nodiscard]] bool is(jobspec::Hook hook) const { return spec.lifecycle.hook == hook; }
  [[nodiscard]] bool is_poststop() const { return is(jobspec::Hook::poststop); }
  [[nodiscard]] bool is_dead() const { return state.stage == model::Stage::dead; }
  [[nodiscard]] bool comes_after(const Task& other) const {
    return std::ranges::count(spec.lifecycle.after, other.spec.name) > 0;
  }
};

// An allocation's state beside its jobspec, for the length of one rule.
struct Allocation {
  Allocation(const model::JobState& job, model::Alloc& alloc, model::Turn& this_turn);

  [[nodiscard]] const Task* find(std::string_view task) const;
  [[nodiscard]] model::RunRef run_of(const Task& task) const;
  // Whether it was told to stop, as opposed to having ended by itself.
  [[nodiscard]] bool is_cancelled() const;
  [[nodiscard]] bool any(auto predicate) const { return std::ranges::any_of(tasks, predicate); }

  model::Event& tell(const Task& task, model::EventType type, std::string message);
  // A cause that reads: task "name" <what>.
  [[nodiscard]] model::Cause blame(const Task& task, std::string_view what) const;
  // Only the first counts.
  void record_cause(const model::Cause& cause);

  const jobspec::Group& group;
  model::Alloc& state;
  model::Turn& turn;
  std::vector<Task> tasks;
};

}  // namespace lifecycle
