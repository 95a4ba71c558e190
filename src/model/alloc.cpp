#include "model/alloc.hpp"

#include <algorithm>
#include <utility>

namespace model {

std::string Alloc::name() const { return job_id + "." + group + "[" + std::to_string(index) + "]"; }

const TaskState* Alloc::find_task(std::string_view task) const {
  const auto found = std::ranges::find(tasks, task, &TaskState::name);
  return found == tasks.end() ? nullptr : &*found;
}

TaskState* Alloc::find_task(std::string_view task) {
  return const_cast<TaskState*>(std::as_const(*this).find_task(task));
}

ClientStatus Alloc::client_status() const {
  if (contact == Contact::lost) return ClientStatus::lost;
  if (contact == Contact::unknown && !is_over()) return ClientStatus::unknown;
  if (std::ranges::any_of(tasks, &TaskState::failed)) return ClientStatus::failed;
  if (std::ranges::count(tasks, Stage::running, &TaskState::stage) > 0) {
    return ClientStatus::running;
  }
  const bool all_dead =
      std::ranges::all_of(tasks, [](const TaskState& task) { return task.stage == Stage::dead; });
  return all_dead && !suspends ? ClientStatus::complete : ClientStatus::pending;
}

std::string_view description_of(ClientStatus status) {
  switch (status) {
    case ClientStatus::pending: return "No tasks have started";
    case ClientStatus::running: return "Tasks are running";
    case ClientStatus::complete: return "All tasks have completed";
    case ClientStatus::failed: return "Failed tasks";
    case ClientStatus::unknown: return "Contact with the job's owner is lost";
    case ClientStatus::lost: return "The job's owner did not return in time";
  }
  return {};
}

std::string_view state_name(const TaskState& task) {
  if (task.stage == Stage::running) return "running";
  return task.stage == Stage::dead ? "dead" : "pending";
}

}  // namespace model
