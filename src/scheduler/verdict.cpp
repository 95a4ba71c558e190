#include "model/verdict.hpp"

#include <fmt/core.h>

#include "scheduler/steps.hpp"

namespace scheduler {
namespace {

using model::Cause;
using model::Outcome;

// The first failure that nothing made up for, or was going to.
const Cause* first_cause(const JobState& job) {
  const Cause* first = nullptr;
  const bool was_cancelled = job.stop && job.stop->outcome != Outcome::complete;
  for (const Alloc& alloc : job.allocs) {
    if (!alloc.cause) continue;
    if (was_cancelled && (alloc.cause->time > job.stop->time || will_be_rescheduled(job, alloc))) {
      continue;
    }
    if (first == nullptr || alloc.cause->time < first->time) first = &*alloc.cause;
  }
  return first;
}

model::Verdict judge(const JobState& job) {
  if (const Cause* cause = first_cause(job)) return model::verdict_for(*cause);
  if (!job.stop || job.stop->outcome == Outcome::complete) return {};
  if (job.stop->outcome == Outcome::failed && job.setback) return model::verdict_for(*job.setback);
  return model::verdict_for(
      {.outcome = job.stop->outcome, .message = job.stop->reason, .time = job.stop->time});
}

bool has_work_left(const JobState& job) {
  if (!std::ranges::all_of(job.allocs, &Alloc::is_over)) return true;
  if (job.stop) return false;
  const auto is_to_be_replaced = [&](const Alloc& alloc) {
    return is_wanted(alloc) && will_be_rescheduled(job, alloc);
  };
  return job.spec().is_parent() || job.is_suspending ||
         std::ranges::any_of(job.allocs, is_to_be_replaced) ||
         std::ranges::any_of(job.spec().groups,
                             [&](const jobspec::Group& group) { return job.queued(group) > 0; });
}

bool is_serving(const JobState& job, const Alloc& alloc) {
  if (alloc.job_version != job.version || alloc.cause) return false;
  if (alloc.wind_down) return alloc.wind_down->outcome == Outcome::complete;
  const bool waits_for_deployment =
      job.group_of(alloc).update.sets_min_healthy_time && !alloc.health.deployment_id.empty();
  return alloc.health.is_up && (!waits_for_deployment || alloc.health.healthy == true);
}

bool have_poststart_tasks_succeeded(const JobState& job, const Alloc& alloc) {
  const std::vector<jobspec::Task>& tasks = job.group_of(alloc).tasks;
  for (std::size_t index = 0; index < tasks.size() && !alloc.wind_down; ++index) {
    const jobspec::Lifecycle& lifecycle = tasks[index].lifecycle;
    const model::TaskState& task = alloc.tasks[index];
    const bool is_test = lifecycle.hook == jobspec::Hook::poststart && !lifecycle.sidecar;
    if (is_test ? !task.succeeded : task.trouble.has_value()) return false;
  }
  return true;
}

std::string why_unhealthy(const JobState& job, const Alloc& alloc) {
  std::string missed =
      fmt::format("group \"{}\" was not healthy by its healthy_deadline", alloc.group);
  for (const model::TaskState& task : alloc.tasks) {
    if (task.trouble) return fmt::format("{}: {}", missed, task.trouble->message);
    if (task.waiting_for.empty()) continue;
    return fmt::format("{}: task \"{}\" is not ready: {}", missed, task.name, task.waiting_for);
  }
  for (const model::CheckState& check : alloc.checks) {
    if (check.status != model::CheckStatus::failure) continue;
    const jobspec::Service& service = lifecycle::service_of(job.group_of(alloc), check);
    return fmt::format("{}: check \"{}\" fails: {}", missed, service.checks.at(check.check).name,
                       check.output);
  }
  return missed;
}

}  // namespace

bool is_up(const JobState& job) {
  if (!job.exists() || job.stop || job.setback) return false;
  int serving = 0;
  for (const Alloc& alloc : job.allocs) {
    if (!is_wanted(alloc)) continue;
    if (!is_serving(job, alloc)) return false;
    serving += 1;
  }
  for (const jobspec::Group& group : job.spec().groups) serving -= group.count;
  return serving >= 0 || job.spec().is_parent();
}

Prospect prospect_of(const JobState& job) {
  if (job.verdict || job.stop) return Prospect::ends;
  bool lives_on = std::ranges::any_of(
      job.spec().groups, [&](const jobspec::Group& group) { return job.queued(group) > 0; });
  for (const Alloc& alloc : job.allocs) {
    if (!is_wanted(alloc)) continue;
    if (will_be_rescheduled(job, alloc)) return Prospect::is_rescheduled;
    lives_on |= !alloc.wind_down && !alloc.is_over();
  }
  return lives_on ? Prospect::lives_on : Prospect::ends;
}

void notice_setback(JobState& job, Turn& turn) {
  for (const Alloc& alloc : job.allocs) {
    if (job.setback) return;
    if (!is_wanted(alloc)) continue;
    if (alloc.job_version != job.version) {
      if (!has_deployment_failed(job)) continue;
      job.setback = {.message = "the deployment of this version has failed",
                     .time = turn.now.steady};
      return;
    }
    job.setback = alloc.cause;
    if (alloc.cause || alloc.health.healthy != false || alloc.health.is_up) continue;
    job.setback = {
        .alloc_id = alloc.id, .message = why_unhealthy(job, alloc), .time = turn.now.steady};
  }
}

void conclude_ci_service(JobState& job, Turn& turn) {
  if (!job.options.ci || job.stop || job.spec().is_batch() || job.spec().is_parent()) return;
  const auto any_wanted = [&](auto predicate) {
    return std::ranges::any_of(
        job.allocs, [&](const Alloc& alloc) { return is_wanted(alloc) && predicate(alloc); });
  };
  if (has_deployment_failed(job) || any_wanted([&](const Alloc& alloc) {
        return alloc.cause && !will_be_rescheduled(job, alloc);
      })) {
    return stop_job(job, "the job has failed", {.outcome = Outcome::failed}, turn);
  }
  // A reschedule that the file asks for may still pass.
  if (!any_wanted([](const Alloc& alloc) { return alloc.cause.has_value(); })) job.setback.reset();
  if (is_up(job) && !any_wanted([&](const Alloc& alloc) {
        return !have_poststart_tasks_succeeded(job, alloc);
      })) {
    stop_job(job, "the job has passed", {.outcome = Outcome::complete}, turn);
  }
}

void reach_verdict(JobState& job, Turn& turn) {
  if (has_work_left(job)) return;
  job.verdict = judge(job);
  job.ended_at = turn.now.wall;
  job.timeout_at.reset();
  job.owners.clear();
  cancel_deployment(job, "Cancelled because job is stopped");
}

}  // namespace scheduler
