#include "witness.hpp"

#include <algorithm>
#include <csignal>

namespace simulator {
namespace {

using jobspec::Hook;

bool comes_after(const jobspec::Task& task, const jobspec::Task& other) {
  return std::ranges::count(task.lifecycle.after, other.name) > 0;
}

bool is_awaited(const jobspec::Group& group, const jobspec::Task& task) {
  return std::ranges::any_of(group.tasks,
                             [&](const auto& other) { return comes_after(other, task); });
}

}  // namespace

void require(bool holds, const char* promise) {
  if (!holds) throw Violation(promise);
}

void Witness::started(const model::RunRef& run, model::Steady now) {
  require(run_ids_.insert(run.run_id).second, "a run starts once");
  const model::Alloc& alloc = *job_.find_alloc(run.alloc_id);
  const jobspec::Group& group = job_.group_of(alloc);
  const jobspec::Task& task = *group.find_task(run.task);
  check_alloc(alloc);
  AllocRecord& record = allocs_[alloc.id];
  TaskRecord& own = record.tasks[run.task];
  require(!own.is_live, "a task has at most one live run");
  check_no_overlap(alloc.id, record);
  check_order(record, job_.spec_of(alloc), group, task);
  check_retry(own, task, now);
  record.is_in_poststop |= task.lifecycle.hook == Hook::poststop;
  own.is_live = true;
  own.starts += 1;
}

void Witness::check_order(AllocRecord& record, const jobspec::Job& job, const jobspec::Group& group,
                          const jobspec::Task& task) {
  const Hook hook = task.lifecycle.hook;
  const TaskRecord own = record.tasks[task.name];
  require(hook == Hook::poststop || !record.is_in_poststop,
          "nothing but poststop starts after poststop");
  require(hook != Hook::poststop || !own.succeeded_at, "poststop succeeds once");
  for (const jobspec::Task& other : group.tasks) {
    const TaskRecord& its = record.tasks[other.name];
    const jobspec::Lifecycle& lifecycle = other.lifecycle;
    if (hook == Hook::poststop) {
      const bool may_be_live = lifecycle.hook == Hook::poststop
                                   ? other.ready || !comes_after(task, other)
                                   : lifecycle.until_poststop;
      require(!its.is_live || may_be_live, "poststop starts when the others are over");
      continue;
    }
    const bool is_up = its.has_been_up || its.succeeded_at;
    if (hook == Hook::main && lifecycle.hook == Hook::prestart) {
      require(lifecycle.sidecar ? is_up : its.succeeded_at.has_value(),
              "main starts after prestart");
      require(!lifecycle.rerun || its.succeeded_at >= own.ended_at,
              "rerun tasks run before a main task restarts");
    }
    if (hook == Hook::poststart && lifecycle.hook == Hook::main)
      require(is_up, "poststart starts after main is up");
    if (comes_after(task, other)) {
      const bool stays = lifecycle.sidecar || (lifecycle.hook == Hook::main && !job.is_batch());
      require(other.ready || stays ? is_up : its.succeeded_at.has_value(), "`after` is waited for");
    }
  }
}

void Witness::check_retry(TaskRecord& record, const jobspec::Task& task, model::Steady now) {
  if (!record.ended_at || record.is_nudged || task.lifecycle.rerun) return;
  const jobspec::RestartPolicy& policy = task.restart;
  if (policy.mode != jobspec::RestartMode::fail) return;
  require(now - *record.ended_at >= policy.delay, "a restart waits for its delay");
  record.retries += 1;
  const bool is_one_interval = policy.interval > std::chrono::hours(24);
  require(record.retries <= policy.attempts || (policy.attempts > 0 && !is_one_interval),
          "restarts stay within the policy");
}

void Witness::check_no_overlap(const std::string& alloc_id, const AllocRecord& record) const {
  for (const auto& [id, other] : allocs_) {
    const bool shares_slot =
        id != alloc_id && other.group == record.group && other.index == record.index;
    if (!shares_slot || other.was_canary || record.was_canary) continue;
    require(std::ranges::none_of(other.tasks, [](const auto& task) { return task.second.is_live; }),
            "a replacement does not overlap the allocation that it replaces");
  }
}

void Witness::came_up(const model::RunRef& run) {
  allocs_[run.alloc_id].tasks[run.task].has_been_up = true;
}

void Witness::signalled(const model::RunRef& run, int signal) {
  const model::Alloc& alloc = *job_.find_alloc(run.alloc_id);
  const jobspec::Group& group = job_.group_of(alloc);
  const jobspec::Task& task = *group.find_task(run.task);
  const std::optional<model::Ending>& ending = alloc.find_task(run.task)->ending;
  if (!ending || ending->purpose != model::Ending::Purpose::stop || is_forced_) return;
  require(task.lifecycle.hook != Hook::poststop, "a stop does not end a poststop task");
  if (signal == SIGKILL || (alloc.wind_down && alloc.wind_down->kill_at)) return;
  for (const jobspec::Task& other : group.tasks) {
    const model::TaskState& state = *alloc.find_task(other.name);
    // One that was being ended anyway may have been passed in the order.
    if (!allocs_[alloc.id].tasks[other.name].is_live || other.lifecycle.hook == Hook::poststop)
      continue;
    if (other.lifecycle.until_poststop || state.ending) continue;
    require(!comes_after(other, task), "stops go in the reverse order of `after`");
    if (is_awaited(group, other)) continue;
    require(!other.leader || task.leader, "the leader is stopped first");
    require(other.lifecycle.sidecar || !task.lifecycle.sidecar || task.leader,
            "sidecars are stopped last");
  }
}

void Witness::ended(const model::RunRef& run, bool has_succeeded, model::Steady now) {
  TaskRecord& record = allocs_[run.alloc_id].tasks[run.task];
  record.is_live = false;
  record.ended_at = now;
  if (has_succeeded) record.succeeded_at = now;
}

void Witness::nudged() {
  for (auto& [id, alloc] : allocs_) {
    for (auto& [name, task] : alloc.tasks) task.is_nudged = true;
  }
}

void Witness::rebooted() {
  for (auto& [id, record] : allocs_) {
    const model::Alloc* alloc = job_.find_alloc(id);
    const bool starts_over = alloc != nullptr && !alloc->wind_down;
    record.is_in_poststop &= !starts_over;
    for (auto& [name, task] : record.tasks) {
      task.is_live = false;
      task.ended_at.reset();
      if (!starts_over) continue;
      const bool is_main = job_.group_of(*alloc).find_task(name)->lifecycle.hook == Hook::main;
      if (is_main && alloc->find_task(name)->succeeded) continue;
      task = {.is_nudged = task.is_nudged};
    }
  }
}

void Witness::check_alloc(const model::Alloc& alloc) {
  AllocRecord& record = allocs_[alloc.id];
  if (record.group.empty()) record = {alloc.group, alloc.index, alloc.health.is_canary};
  if (!alloc.is_over()) return;
  for (const auto& [name, task] : record.tasks)
    require(!task.is_live, "an allocation that is over has no process");
  const bool has_run =
      std::ranges::any_of(record.tasks, [](const auto& task) { return task.second.starts > 0; });
  if (is_forced_ || (alloc.setup == model::Setup::failed && !has_run)) return;
  for (const jobspec::Task& task : job_.group_of(alloc).tasks) {
    // One that an edit added may have come too late.
    if (task.lifecycle.hook != Hook::poststop || !alloc.find_task(task.name)) continue;
    require(record.tasks[task.name].starts > 0, "poststop runs");
  }
}

void Witness::check_verdict(const model::Verdict& verdict) {
  require((verdict.exit_code == 0) == (verdict.outcome == model::Outcome::complete),
          "only success is exit code 0");
  for (const model::Alloc& alloc : job_.allocs) {
    require(alloc.is_over(), "a job with a verdict has nothing live");
    if (verdict.exit_code != 0) continue;
    require(std::ranges::none_of(alloc.tasks, &model::TaskState::failed),
            "a failed task fails the job");
    const jobspec::Group& group = job_.group_of(alloc);
    if (!job_.spec().is_batch() || std::ranges::any_of(group.tasks, &jobspec::Task::leader))
      continue;
    for (const jobspec::Task& task : group.tasks) {
      const bool must_succeed = !task.lifecycle.sidecar && task.lifecycle.hook != Hook::poststop;
      require(!must_succeed || allocs_[alloc.id].tasks[task.name].succeeded_at.has_value(),
              "a batch job passes only if its tasks have");
    }
  }
}

}  // namespace simulator
