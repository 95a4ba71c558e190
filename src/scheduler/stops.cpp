#include <fmt/core.h>

#include "jobspec/support/duration.hpp"
#include "jobspec/support/text.hpp"
#include "scheduler/steps.hpp"

namespace scheduler {
namespace {

std::optional<std::string> what_is_awaited(const JobState& job, const lifecycle::Task& task) {
  const model::TaskState& state = task.state;
  const std::string name = fmt::format("task \"{}\"", state.name);
  const std::string detail = state.waiting_for.empty() ? "" : " (" + state.waiting_for + ")";
  if (state.ready_by) return name + " to be ready" + detail;
  if (state.stage == model::Stage::starting) return name + " to start" + detail;
  if (state.stage == model::Stage::delayed) return name + " to restart";
  const bool should_end = !task.is_long_lived && (job.spec().is_batch() || job.options.ci);
  if (state.stage == model::Stage::running && should_end) return name + " to finish";
  return std::nullopt;
}

std::string what_is_awaited(JobState& job, Turn& turn) {
  constexpr std::size_t most_named = 4;
  jobspec::Strings awaited;
  for (Alloc& state : job.allocs) {
    if (state.follow_up)
      awaited.push_back(fmt::format("group \"{}\" to be rescheduled", state.group));
    const lifecycle::Allocation alloc(job, state, turn);
    for (const lifecycle::Task& task : alloc.tasks) {
      if (const auto what = what_is_awaited(job, task)) awaited.push_back(*what);
    }
    for (const model::CheckState& check : state.checks) {
      if (check.status == model::CheckStatus::success) continue;
      awaited.push_back(
          fmt::format("check \"{}\" to pass",
                      lifecycle::service_of(alloc.group, check).checks[check.check].name));
    }
  }
  if (awaited.size() > most_named) {
    const std::size_t more = awaited.size() - most_named;
    awaited.resize(most_named);
    awaited.push_back(fmt::format("{} more", more));
  }
  return awaited.empty() ? "" : ", waiting for " + jobspec::join(awaited, ", ");
}

void cancel_alloc(JobState& job, Alloc& alloc, const std::string& why, const lifecycle::Cancel& how,
                  Turn& turn) {
  if (is_wanted(alloc)) alloc.desired_description = why;
  alloc.desired = model::DesiredStatus::stop;
  alloc.follow_up.reset();
  lifecycle::Allocation view(job, alloc, turn);
  cancel(view, how);
}

}  // namespace

void stop_alloc(JobState& job, Alloc& alloc, const std::string& why, const lifecycle::Cancel& how,
                Turn& turn) {
  cancel_alloc(job, alloc, why, how, turn);
  turn.wake_at = turn.now.steady;  // It may have had its turn to settle already.
}

void stop_job(JobState& job, const std::string& reason, lifecycle::Cancel how, Turn& turn) {
  if (!job.stop) {
    job.stop = {.outcome = how.outcome, .reason = reason, .time = turn.now.steady};
    job.eval_id = turn.random.id();
  }
  job.timeout_at.reset();
  job.next_launch.reset();
  cancel_deployment(job, "Cancelled because job is stopped");
  if (!how.budget) how.budget = job.options.stop_timeout;
  for (Alloc& alloc : job.allocs) {
    // One that has failed for good keeps its place, and so its say in the verdict.
    if (alloc.is_over() && !alloc.follow_up) continue;
    cancel_alloc(job, alloc, "alloc not needed as the job is stopped", how, turn);
  }
}

void enforce_timeout(JobState& job, Turn& turn) {
  if (!turn.is_due(job.timeout_at)) return;
  const std::string limit =
      jobspec::format_duration(job.options.timeout.value_or(model::Duration()));
  stop_job(job, fmt::format("timed out after {}{}", limit, what_is_awaited(job, turn)),
           {.outcome = model::Outcome::timeout}, turn);
}

void handle(JobState& job, const model::request::Stop& request, Turn& turn) {
  const std::string reason = request.reason.empty() ? "the job was stopped" : request.reason;
  if (!job.verdict) {
    stop_job(job, reason,
             {.budget = request.force ? std::optional(model::Duration()) : std::nullopt,
              .skips_delays = request.no_shutdown_delay,
              .kills_poststop = request.force},
             turn);
  }
  if (!job.stop) job.stop = {.reason = reason, .time = turn.now.steady};
  job.stop->purges |= request.purge;
}

}  // namespace scheduler
