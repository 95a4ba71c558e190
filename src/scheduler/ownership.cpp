#include <fmt/core.h>

#include <utility>

#include "jobspec/support/duration.hpp"
#include "scheduler/steps.hpp"

namespace scheduler {
namespace {

using model::Contact;

constexpr const char* owner_is_gone = "the job's owner is gone";

void change_contact(Alloc& alloc, Contact contact, Turn& turn) {
  alloc.contact = contact;
  alloc.state_changes.push_back({.value = alloc.client_status(), .time = turn.now.wall});
  constexpr std::size_t most_kept = 100;
  if (alloc.state_changes.size() > most_kept)
    alloc.state_changes.erase(alloc.state_changes.begin());
}

void tell_live_tasks(JobState& job, Alloc& state, model::EventType type, const std::string& message,
                     Turn& turn) {
  lifecycle::Allocation alloc(job, state, turn);
  for (const lifecycle::Task& task : alloc.tasks) {
    if (task.state.has_run()) alloc.tell(task, type, message);
  }
}

void lose_contact(JobState& job, Turn& turn) {
  const bool can_wait = std::ranges::any_of(job.spec().groups, [](const jobspec::Group& group) {
    return group.stop_after_disconnect.has_value();
  });
  if (!can_wait || job.spec().is_parent()) return stop_job(job, owner_is_gone, {}, turn);

  job.contact_lost_at = turn.now.steady;
  for (Alloc& alloc : job.allocs) {
    if (alloc.is_over() || !is_wanted(alloc)) continue;
    const std::optional<model::Duration> patience = job.group_of(alloc).stop_after_disconnect;
    if (!patience) {
      stop_alloc(job, alloc, owner_is_gone, {.budget = job.options.stop_timeout}, turn);
      continue;
    }
    change_contact(alloc, Contact::unknown, turn);
    tell_live_tasks(job, alloc, model::EventType::disconnected,
                    fmt::format("The job's owner is gone. Stopping in {} unless one attaches",
                                jobspec::format_duration(*patience)),
                    turn);
  }
}

void give_up(JobState& job, Alloc& alloc, Turn& turn) {
  change_contact(alloc, Contact::lost, turn);
  cancel_deployment(job, "Cancelled because the job's owner is gone");
  stop_alloc(job, alloc, "alloc is lost since its job's owner did not return",
             {.outcome = model::Outcome::lost, .budget = job.options.stop_timeout}, turn);
}

// One whose tasks have ended by themselves is not lost.
bool hangs_on_contact(const Alloc& alloc) {
  return alloc.contact == Contact::unknown && (!alloc.wind_down || alloc.suspends);
}

// This is only shown. The replacement is placed when the old tasks are seen to be gone.
model::FollowUp delayed_evaluation(const jobspec::Group& group, model::Steady lost_at, Turn& turn) {
  const model::Duration longest_kill =
      std::ranges::max(group.tasks, {}, &jobspec::Task::kill_timeout).kill_timeout;
  const model::Steady due = model::later(
      model::later(lost_at, group.stop_after_disconnect.value_or(model::Duration())), longest_kill);
  return {turn.random.id(), due, turn.wall_of(due), due - lost_at};
}

void regain_contact(JobState& job, model::Steady lost_at, Turn& turn) {
  for (Alloc& alloc : job.allocs) {
    if (alloc.contact == Contact::lost && !alloc.follow_up) {
      alloc.follow_up = delayed_evaluation(job.group_of(alloc), lost_at, turn);
    } else if (alloc.contact == Contact::unknown) {
      change_contact(alloc, Contact::present, turn);
      tell_live_tasks(job, alloc, model::EventType::reconnected, "The job has an owner again",
                      turn);
    }
  }
}

}  // namespace

// With no owner named, it is a command that leaves the job to run by itself.
void add_owner(JobState& job, const std::string& owner, Turn& turn) {
  if (!owner.empty() && std::ranges::count(job.owners, owner) == 0) job.owners.push_back(owner);
  settle_lost_contact(job, turn);
  const std::optional<model::Steady> lost_at = std::exchange(job.contact_lost_at, std::nullopt);
  if (lost_at && !job.stop) regain_contact(job, *lost_at, turn);
}

void remove_owner(JobState& job, const std::string& owner, Turn& turn) {
  const bool was_last = std::erase(job.owners, owner) > 0 && job.owners.empty();
  if (was_last && !job.stop && !job.verdict) lose_contact(job, turn);
}

void settle_lost_contact(JobState& job, Turn& turn) {
  if (!job.contact_lost_at) return;
  const model::Steady lost_at = *job.contact_lost_at;
  for (Alloc& alloc : job.allocs) {
    if (!hangs_on_contact(alloc)) continue;
    const auto patience = job.group_of(alloc).stop_after_disconnect.value_or(model::Duration());
    if (turn.is_due(model::later(lost_at, patience))) give_up(job, alloc, turn);
  }
}

void abandon_disconnected(JobState& job, Turn& turn) {
  for (Alloc& alloc : job.allocs) {
    if (hangs_on_contact(alloc)) give_up(job, alloc, turn);
  }
}

void handle(JobState& job, const model::request::Attach& request, Turn& turn) {
  if (!request.owner.empty() && !job.verdict) add_owner(job, request.owner, turn);
}

void handle(JobState& job, const model::request::Disown& request, Turn& turn) {
  remove_owner(job, request.owner, turn);
}

}  // namespace scheduler
