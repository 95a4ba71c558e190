#include "scheduler/scheduler.hpp"

#include "scheduler/steps.hpp"

namespace scheduler {
namespace {

using lifecycle::Allocation;

template <class Rule>
void for_alloc(JobState& job, const std::string& alloc_id, Turn& turn, Rule rule) {
  Alloc* state = job.find_alloc(alloc_id);
  if (state == nullptr) return;
  Allocation alloc(job, *state, turn);
  rule(alloc);
}

void for_each_unfinished(JobState& job, Turn& turn, void (*rule)(Allocation&)) {
  for (Alloc& state : job.allocs) {
    if (state.is_over()) continue;
    Allocation alloc(job, state, turn);
    rule(alloc);
  }
}

}  // namespace

void apply(JobState& job, const model::input::Any& input, Turn& turn) {
  using namespace model::input;
  if (!job.exists() || job.verdict) return;
  const model::Overloaded rules{
      [&](const AllocPrepared& in) {
        for_alloc(job, in.alloc_id, turn, [&](Allocation& alloc) { prepared(alloc, in.network); });
      },
      [&](const AllocSetupFailed& in) {
        for_alloc(job, in.alloc_id, turn,
                  [&](Allocation& alloc) { setup_failed(alloc, in.reason); });
      },
      [&](const AllocReleased& in) { for_alloc(job, in.alloc_id, turn, lifecycle::released); },
      [&](const RunReport& in) {
        for_alloc(job, in.run.alloc_id, turn, [&](Allocation& alloc) { reported(alloc, in); });
      },
      [&](const CheckChanged& in) {
        for_alloc(job, in.alloc_id, turn, [&](Allocation& alloc) { check_changed(alloc, in); });
      },
      [&](const OwnerGone& in) { remove_owner(job, in.owner, turn); },
      [&](const HostShuttingDown&) {
        job.is_suspending = true;
        for_each_unfinished(job, turn, lifecycle::suspend);
      },
      [&](const Rebooted&) {
        job.is_suspending = false;
        abandon_disconnected(job, turn);
        for_each_unfinished(job, turn, lifecycle::reboot);
      },
  };
  std::visit(rules, input);
}

void settle(JobState& job, Turn& turn) {
  if (!job.exists() || job.verdict) return;
  enforce_timeout(job, turn);
  settle_lost_contact(job, turn);
  for_each_unfinished(job, turn, lifecycle::settle);

  // A step below can revert or stop the job, and so give the allocations more to settle.
  const auto course = [&] { return std::pair(job.version, job.stop.has_value()); };
  const auto course_before = course();
  if (!job.is_suspending) {
    notice_setback(job, turn);
    settle_deployment(job, turn);
    reconcile(job, turn);
    conclude_ci_service(job, turn);
    launch_when_due(job, turn);
  }
  if (course() != course_before) return settle(job, turn);
  reach_verdict(job, turn);
}

void repeat_effects(JobState& job, Turn& turn) {
  for_each_unfinished(job, turn, lifecycle::repeat_effects);
}

bool is_suspended(const JobState& job) {
  return job.is_suspending && std::ranges::all_of(job.allocs, [](const Alloc& alloc) {
           return alloc.is_over() || alloc.progress == model::Progress::suspended;
         });
}

}  // namespace scheduler
