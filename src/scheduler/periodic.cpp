#include "jobspec/cron/cron.hpp"
#include "scheduler/steps.hpp"

namespace scheduler {

void plan_next_launch(JobState& job, Turn& turn) {
  const std::optional<jobspec::Periodic>& periodic = job.spec().periodic;
  job.next_launch.reset();
  // Of a job that is both, it is the dispatched children that are periodic.
  if (!periodic || !periodic->enabled || job.spec().parameterized) return;
  job.next_launch = cron::next_launch(periodic->crons, periodic->time_zone, turn.now.wall);
}

// The next is planned from now, so launches that were missed become one.
void launch_when_due(JobState& job, Turn& turn) {
  if (!job.next_launch || *job.next_launch > turn.now.wall) return;
  turn.effects.emplace_back(model::effect::LaunchChild{*job.next_launch});
  plan_next_launch(job, turn);
}

}  // namespace scheduler
