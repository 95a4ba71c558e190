#include <fmt/core.h>

#include "scheduler/steps.hpp"

// What a command can do to one allocation or its tasks.
namespace scheduler {
namespace {

using lifecycle::Allocation;
using lifecycle::Task;
using model::request::Restart;

Alloc& unfinished_alloc(JobState& job, const std::string& id) {
  Alloc* alloc = job.find_alloc(id);
  if (alloc == nullptr || alloc->progress != model::Progress::live) {
    throw Refusal(fmt::format("allocation {} has ended", model::short_id(id)));
  }
  return *alloc;
}

std::vector<Alloc*> allocs_to_restart(JobState& job, const Restart& request) {
  if (!request.alloc_id.empty()) {
    Alloc& alloc = unfinished_alloc(job, request.alloc_id);
    if (!alloc.wind_down) return {&alloc};
    throw Refusal(fmt::format("allocation {} is stopping", model::short_id(alloc.id)));
  }
  std::vector<Alloc*> chosen;
  for (Alloc& alloc : job.allocs) {
    if (!alloc.wind_down && (request.group.empty() || alloc.group == request.group)) {
      chosen.push_back(&alloc);
    }
  }
  if (chosen.empty())
    throw Refusal(fmt::format("job \"{}\" has no running allocation to restart", job.id));
  return chosen;
}

void check_restartable(const std::vector<Alloc*>& allocs, const std::string& name,
                       bool reruns_finished) {
  bool is_found = false;
  for (const Alloc* alloc : allocs) {
    const model::TaskState* task = alloc->find_task(name);
    if (task == nullptr) continue;
    is_found = true;
    if (task->stage == model::Stage::waiting) {
      throw Refusal(fmt::format("task \"{}\" has not started yet", name));
    }
    if (task->stage == model::Stage::dead && !reruns_finished) {
      throw Refusal(
          fmt::format("task \"{0}\" is not running; `runner job restart -task {0} {1}` "
                      "runs it again",
                      name, alloc->job_id));
    }
  }
  if (!is_found) throw Refusal(fmt::format("no running allocation has a task \"{}\"", name));
}

}  // namespace

void handle(JobState& job, const Restart& request, Turn& turn) {
  const std::vector<Alloc*> chosen = allocs_to_restart(job, request);
  for (const std::string& name : request.tasks)
    check_restartable(chosen, name, request.reruns_finished);
  const bool by_name = !request.tasks.empty();
  const std::string why =
      fmt::format("User requested {} to restart", by_name             ? "task"
                                                  : request.all_tasks ? "all tasks"
                                                                      : "running tasks");
  for (Alloc* state : chosen) {
    Allocation alloc(job, *state, turn);
    for (const Task& task : alloc.tasks) {
      const bool is_meant = by_name ? std::ranges::count(request.tasks, task.spec.name) > 0
                                    : request.all_tasks || !task.is_dead();
      if (!is_meant || task.state.failed) continue;
      restart(alloc, task, why, request.no_shutdown_delay);
      state->health.is_up = false;
      state->health.passing_since.reset();
    }
  }
  job.setback.reset();
}

void handle(JobState& job, const model::request::Signal& request, Turn& turn) {
  Allocation alloc(job, unfinished_alloc(job, request.alloc_id), turn);
  const auto is_meant = [&](const Task& task) {
    return task.state.stage == model::Stage::running &&
           (request.task.empty() || task.spec.name == request.task);
  };
  if (!alloc.any(is_meant)) {
    throw Refusal(request.task.empty() ? "no task is running"
                                       : fmt::format("task \"{}\" is not running", request.task));
  }
  for (const Task& task : alloc.tasks) {
    if (is_meant(task)) signal(alloc, task, request.signal, "Task being sent a signal");
  }
}

void handle(JobState& job, const model::request::StopAlloc& request, Turn& turn) {
  stop_alloc(job, unfinished_alloc(job, request.alloc_id),
             "alloc is being replaced at a user's request",
             {.skips_delays = request.no_shutdown_delay}, turn);
  job.eval_id = turn.random.id();
}

}  // namespace scheduler
