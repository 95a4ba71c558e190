#include <fmt/core.h>

#include "scheduler/changes.hpp"
#include "scheduler/steps.hpp"

namespace scheduler {
namespace {

// Under the old jobspec, whose kill signal is the one that the running process expects.
void restart_changed_tasks(JobState& job, Alloc& state, const GroupEdit& edit, Turn& turn) {
  lifecycle::Allocation alloc(job, state, turn);
  for (const lifecycle::Task& task : alloc.tasks) {
    if (!edit.changes_task(task.spec, *edit.new_group.find_task(task.spec.name))) continue;
    restart(alloc, task, fmt::format("Task changed in version {} of the job", job.version));
    task.state.attempts = 0;
    state.health.is_up = false;
    state.health.passing_since.reset();
  }
}

bool have_same_services(const GroupEdit& edit) {
  return edit.old_group.services == edit.new_group.services &&
         std::ranges::all_of(edit.old_group.tasks, [&](const jobspec::Task& task) {
           return task.services == edit.new_group.find_task(task.name)->services;
         });
}

void adopt_version(JobState& job, Alloc& alloc, const GroupEdit& edit, Turn& turn) {
  std::vector<model::TaskState> tasks;
  tasks.reserve(edit.new_group.tasks.size());
  for (const jobspec::Task& task : edit.new_group.tasks) {
    const model::TaskState* state = alloc.find_task(task.name);
    tasks.push_back(state != nullptr ? *state : lifecycle::receive(alloc, task, turn));
    if (state == nullptr) alloc.health.is_up = false;
  }
  alloc.tasks = std::move(tasks);
  if (!have_same_services(edit)) alloc.checks.clear();
  alloc.job_version = job.version;
  if (alloc.progress == model::Progress::live && alloc.index < edit.new_group.count) {
    join_deployment(job, alloc, turn);
  }
}

}  // namespace

jobspec::Strings update_in_place(JobState& job, bool restarts_tasks, Turn& turn) {
  jobspec::Strings notes;
  for (Alloc& alloc : job.allocs) {
    const jobspec::Group* group = job.spec().find_group(alloc.group);
    if (!is_wanted(alloc) || group == nullptr || alloc.health.is_canary) continue;
    if (alloc.cause || (alloc.wind_down && !job.spec().is_batch())) continue;
    const GroupEdit edit{job.spec_of(alloc), job.group_of(alloc), job.spec(), *group};
    if (needs_replacement(edit.old_job, edit.old_group, edit.new_job, edit.new_group)) {
      if (!restarts_tasks || alloc.wind_down) continue;
      if (const std::optional<std::string> why = edit.why_not_in_place()) {
        notes.push_back(fmt::format("group \"{}\" needs a new allocation: {}", alloc.group, *why));
        continue;
      }
      restart_changed_tasks(job, alloc, edit, turn);
    }
    adopt_version(job, alloc, edit, turn);
  }
  std::ranges::sort(notes);
  notes.erase(std::ranges::unique(notes).begin(), notes.end());

  // Canaries are for trying a version beside an older one.
  for (const jobspec::Group& group : job.spec().groups) {
    model::DeployedGroup* deployed = deployed_group(job, group.name);
    const bool replaces_some = std::ranges::any_of(job.allocs, [&](const Alloc& alloc) {
      return alloc.group == group.name && is_wanted(alloc) && !alloc.wind_down &&
             !alloc.health.is_canary && alloc.job_version != job.version;
    });
    if (deployed != nullptr && replaces_some) deployed->desired_canaries = group.update.canary;
  }
  return notes;
}

}  // namespace scheduler
