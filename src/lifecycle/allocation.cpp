#include "lifecycle/allocation.hpp"

#include <fmt/core.h>

namespace lifecycle {

using jobspec::Hook;

Allocation::Allocation(const model::JobState& job, model::Alloc& alloc, model::Turn& this_turn)
    : group(job.group_of(alloc)), state(alloc), turn(this_turn) {
  const bool is_batch = job.spec_of(alloc).is_batch();
  tasks.reserve(group.tasks.size());
  for (std::size_t index = 0; index < group.tasks.size(); ++index) {
    const jobspec::Lifecycle& lifecycle = group.tasks[index].lifecycle;
    const bool is_long_lived = lifecycle.hook == Hook::main
                                   ? !is_batch
                                   : lifecycle.sidecar && lifecycle.hook != Hook::poststop;
    tasks.push_back({group.tasks[index], state.tasks.at(index), is_long_lived});
  }
}

const Task* Allocation::find(std::string_view task) const {
  const auto found =
      std::ranges::find_if(tasks, [&](const Task& each) { return each.spec.name == task; });
  return found == tasks.end() ? nullptr : &*found;
}

model::RunRef Allocation::run_of(const Task& task) const {
  return {state.id, task.spec.name, task.state.run_id};
}

bool Allocation::is_cancelled() const {
  return state.desired == model::DesiredStatus::stop || state.suspends;
}

model::Event& Allocation::tell(const Task& task, model::EventType type, std::string message) {
  return turn.events.emplace_back(model::Event{.alloc_id = state.id,
                                               .task = task.spec.name,
                                               .type = type,
                                               .time = turn.now.wall,
                                               .message = std::move(message)});
}

model::Cause Allocation::blame(const Task& task, std::string_view what) const {
  return {.alloc_id = state.id,
          .task = task.spec.name,
          .message = fmt::format("task \"{}\" {}", task.spec.name, what),
          .time = turn.now.steady};
}

void Allocation::record_cause(const model::Cause& cause) {
  if (state.cause) return;
  state.cause = cause;
  state.cause->time = turn.now.steady;
}

}  // namespace lifecycle
