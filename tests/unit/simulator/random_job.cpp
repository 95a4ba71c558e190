#include "random_job.hpp"

#include <algorithm>

namespace simulator {
namespace {

using namespace std::chrono_literals;
using jobspec::Duration;
using jobspec::Hook;
using jobspec::JobType;

jobspec::Service checked_service(Dice& dice) {
  jobspec::Check check{.name = "alive", .interval = 10s};
  check.restart = {.limit = dice.up_to(2), .grace = dice.time(10s)};
  return {.name = "web", .checks = {check}};
}

jobspec::Task random_task(Hook hook, const jobspec::Group& group, Dice& dice) {
  jobspec::Task task{.name = "t" + std::to_string(group.tasks.size())};
  jobspec::Lifecycle& lifecycle = task.lifecycle;
  lifecycle.hook = hook;
  lifecycle.sidecar = (hook == Hook::prestart || hook == Hook::poststart) && dice.one_in(2);
  lifecycle.until_poststop = lifecycle.sidecar && dice.one_in(3);
  lifecycle.rerun = hook == Hook::prestart && !lifecycle.sidecar && dice.one_in(3);
  for (const jobspec::Task& earlier : group.tasks) {
    if (dice.one_in(5)) lifecycle.after.push_back(earlier.name);
  }
  const bool has_leader = std::ranges::any_of(group.tasks, &jobspec::Task::leader);
  task.leader = !has_leader && hook != Hook::prestart && hook != Hook::poststop && dice.one_in(5);
  task.restart = {.attempts = dice.up_to(2),
                  .interval = dice.pick<Duration>({20s, 10min, 2400h}),
                  .delay = dice.time(15s),
                  .mode = dice.one_in(4) ? jobspec::RestartMode::delay : jobspec::RestartMode::fail,
                  .is_default = dice.one_in(4)};
  if (dice.one_in(4)) task.ready = {.port = "http", .timeout = 1s + dice.time(60s)};
  if (dice.one_in(6)) task.timeout = 1s + dice.time(5min);
  if (dice.one_in(6)) task.shutdown_delay = dice.time(10s);
  if (dice.one_in(10)) task.services.push_back(checked_service(dice));
  task.kill_timeout = 1ms + dice.time(30s);
  return task;
}

jobspec::Group random_group(const jobspec::Job& job, Dice& dice) {
  const bool is_system = job.type == JobType::system || job.type == JobType::sysbatch;
  jobspec::Group group{.name = "g" + std::to_string(job.groups.size()),
                       .count = is_system ? 1 : dice.pick({1, 1, 1, 2, 3})};
  for (const Hook hook : {Hook::prestart, Hook::main, Hook::poststart, Hook::poststop}) {
    const int count = hook == Hook::main ? dice.pick({1, 1, 2}) : dice.pick({0, 0, 1, 1, 2});
    for (int made = 0; made < count; ++made) group.tasks.push_back(random_task(hook, group, dice));
  }
  if (dice.one_in(6)) group.shutdown_delay = dice.time(10s);
  if (dice.one_in(10)) group.services.push_back(checked_service(dice));
  if (is_system) return group;

  using enum jobspec::DelayFunction;
  if (dice.one_in(3)) group.stop_after_disconnect = 1s + dice.time(5min);
  group.reschedule = {.attempts = dice.up_to(2),
                      .interval = 2400h,
                      .delay = 5s + dice.time(30s),
                      .delay_function = dice.pick({constant, exponential, fibonacci}),
                      .max_delay = 10min,
                      .unlimited = dice.one_in(8)};
  if (job.type != JobType::service) return group;
  group.update = {.max_parallel = dice.up_to(2),
                  .min_healthy_time = dice.time(10s),
                  .healthy_deadline = 1min,
                  .progress_deadline = dice.pick<Duration>({0s, 3min}),
                  .auto_revert = dice.one_in(3),
                  .auto_promote = dice.one_in(2),
                  .canary = dice.pick({0, 0, 1, 2})};
  return group;
}

}  // namespace

jobspec::Job random_job(Dice& dice) {
  using enum JobType;
  jobspec::Job job{.id = "j",
                   .type = dice.pick({service, service, batch, batch, system, sysbatch})};
  do {
    job.groups.push_back(random_group(job, dice));
  } while (job.groups.size() < 2 && dice.one_in(5));
  return job;
}

jobspec::Job random_edit(jobspec::Job job, Dice& dice) {
  jobspec::Group& group = job.groups[dice.below(job.groups.size())];
  jobspec::Task& task = group.tasks[dice.below(group.tasks.size())];
  switch (dice.below(7)) {
    case 0: group.count = dice.up_to(3); break;
    case 1: group.network.hostname += "x"; break;
    case 2: task.services.clear(); break;
    case 3: group.tasks.push_back(random_task(Hook::poststop, group, dice)); break;
    case 4: job.groups.back().name += "x"; break;
    default: task.env["VERSION"] += "x";
  }
  return job;
}

}  // namespace simulator
