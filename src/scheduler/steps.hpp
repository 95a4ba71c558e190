#pragma once

#include "lifecycle/lifecycle.hpp"
#include "scheduler/scheduler.hpp"

// What the files of this folder share.
namespace scheduler {

using model::Alloc;
using model::JobState;
using model::Turn;

[[nodiscard]] inline bool is_wanted(const Alloc& alloc) {
  return alloc.desired == model::DesiredStatus::run;
}
[[nodiscard]] inline bool has_failed(const Alloc& alloc) {
  return std::ranges::any_of(alloc.tasks, &model::TaskState::failed);
}

// stops.cpp
void stop_alloc(JobState& job, Alloc& alloc, const std::string& why, const lifecycle::Cancel& how,
                Turn& turn);
void stop_job(JobState& job, const std::string& reason, lifecycle::Cancel how, Turn& turn);
void enforce_timeout(JobState& job, Turn& turn);

// submit.cpp
void add_version(JobState& job, const std::shared_ptr<const jobspec::Job>& spec, Turn& turn);

// updates.cpp: moves each allocation that need not be replaced to the current version. Gives a
// note for each group that `restarts_tasks` was not enough for.
jobspec::Strings update_in_place(JobState& job, bool restarts_tasks, Turn& turn);

// placement.cpp
void reconcile(JobState& job, Turn& turn);

// reschedule.cpp
[[nodiscard]] bool will_be_rescheduled(const JobState& job, const Alloc& alloc);
void plan_reschedule(const JobState& job, Alloc& alloc, Turn& turn);
[[nodiscard]] std::vector<model::RescheduleEvent> history_after(const JobState& job,
                                                                const Alloc& failed, Turn& turn);

// deployment.cpp
void begin_deployment(JobState& job, Turn& turn);
void cancel_deployment(JobState& job, const std::string& why);
void join_deployment(JobState& job, Alloc& alloc, Turn& turn);
// Its part in the current version's deployment, if it has one.
[[nodiscard]] model::DeployedGroup* deployed_group(JobState& job, std::string_view group);
[[nodiscard]] bool has_deployment_failed(const JobState& job);
void settle_deployment(JobState& job, Turn& turn);

// ownership.cpp
void add_owner(JobState& job, const std::string& owner, Turn& turn);
void remove_owner(JobState& job, const std::string& owner, Turn& turn);
void settle_lost_contact(JobState& job, Turn& turn);
void abandon_disconnected(JobState& job, Turn& turn);

// periodic.cpp
void plan_next_launch(JobState& job, Turn& turn);
void launch_when_due(JobState& job, Turn& turn);

// verdict.cpp
void notice_setback(JobState& job, Turn& turn);
void conclude_ci_service(JobState& job, Turn& turn);
void reach_verdict(JobState& job, Turn& turn);

}  // namespace scheduler
