#include "scheduler/steps.hpp"

namespace scheduler {
namespace {

using model::Duration;

// Judged by the time of the failure, so the answer never changes afterwards.
model::Steady failed_at(const Alloc& alloc) {
  return alloc.cause ? alloc.cause->time : model::Steady();
}

Duration next_delay(const jobspec::ReschedulePolicy& policy, const Alloc& alloc) {
  const std::vector<model::RescheduleEvent>& history = alloc.reschedules;
  if (policy.delay_function == jobspec::DelayFunction::constant || history.empty()) {
    return policy.delay;
  }
  const Duration ceiling = policy.max_delay > Duration() ? policy.max_delay : Duration::max();
  // An allocation that lasted longer than the longest delay starts the series again.
  if (failed_at(alloc) - history.back().steady > ceiling) return policy.delay;
  const Duration last = std::min(history.back().delay, ceiling);
  Duration addend = last;
  if (policy.delay_function == jobspec::DelayFunction::fibonacci) {
    const Duration before = history.size() >= 2 ? history[history.size() - 2].delay : Duration();
    addend = before <= last ? before : Duration();
  }
  return last + std::min(addend, ceiling - last);
}

}  // namespace

bool will_be_rescheduled(const JobState& job, const Alloc& alloc) {
  if (!has_failed(alloc)) return false;
  const jobspec::ReschedulePolicy& policy = job.group_of(alloc).reschedule;
  const auto recent = std::ranges::count_if(alloc.reschedules, [&](const auto& event) {
    return failed_at(alloc) - event.steady < policy.interval;
  });
  return policy.unlimited || recent < policy.attempts;
}

void plan_reschedule(const JobState& job, Alloc& alloc, Turn& turn) {
  if (alloc.follow_up || !will_be_rescheduled(job, alloc)) return;
  const Duration delay = next_delay(job.group_of(alloc).reschedule, alloc);
  alloc.follow_up = {turn.random.id(), turn.after(delay), model::later(turn.now.wall, delay),
                     delay};
}

std::vector<model::RescheduleEvent> history_after(const JobState& job, const Alloc& failed,
                                                  Turn& turn) {
  constexpr int least_kept = 5;
  std::vector<model::RescheduleEvent> history = failed.reschedules;
  history.push_back({failed.id, turn.now.wall, turn.now.steady,
                     failed.follow_up ? failed.follow_up->delay : Duration()});
  const int kept = std::max(job.group_of(failed).reschedule.attempts, least_kept);
  if (std::ssize(history) > kept) history.erase(history.begin(), history.end() - kept);
  return history;
}

}  // namespace scheduler
