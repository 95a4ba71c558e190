#include <fmt/core.h>

#include "jobspec/support/duration.hpp"
#include "lifecycle/steps.hpp"

namespace lifecycle {
namespace {

using namespace std::chrono_literals;
using jobspec::Hook;

// With neither `ready` nor a check, staying alive for this long is the only sign of health.
constexpr model::Duration proof_by_survival = 1s;

bool is_in_order(const Task& task) {
  if (task.is_poststop() || task.state.succeeded) return true;
  return task.state.is_up() && (task.is_long_lived || !task.is(Hook::prestart));
}

bool holds_health_back(const Allocation& alloc, const model::CheckState& check) {
  if (alloc.group.update.health_check == jobspec::HealthCheck::task_states) return false;
  const jobspec::Check& spec = spec_of(alloc, check);
  const bool is_ignored = spec.on_update == "ignore" ||
                          (spec.on_update == "ignore_warnings" && is_warning(spec, check));
  return check.status != model::CheckStatus::success && !is_ignored;
}

bool is_passing(const Allocation& alloc) {
  return !alloc.state.wind_down && std::ranges::all_of(alloc.tasks, is_in_order) &&
         std::ranges::none_of(alloc.state.checks, [&](const model::CheckState& check) {
           return holds_health_back(alloc, check);
         });
}

bool has_proof_of_health(const Allocation& alloc) {
  const bool heeds_checks = alloc.group.update.health_check != jobspec::HealthCheck::task_states;
  // Of a task that has just been edited or has crashed, the others' signs of health say nothing.
  const bool is_one_in_doubt = alloc.any([&](const Task& task) {
    const auto covers = [&](const model::CheckState& check) {
      return heeds_checks && (check.task.empty() || check.task == task.spec.name);
    };
    return task.is_long_lived && task.state.restarts > 0 && !task.spec.ready &&
           std::ranges::none_of(alloc.state.checks, covers);
  });
  if (is_one_in_doubt) return false;
  // A database's `ready` says nothing about the app that starts after it.
  return (heeds_checks && !alloc.state.checks.empty()) ||
         alloc.any([](const Task& task) { return task.spec.ready && !task.is(Hook::prestart); });
}

void decide(Allocation& alloc, bool is_healthy) {
  model::Health& health = alloc.state.health;
  health.healthy = is_healthy;
  health.decided_at = alloc.turn.now.wall;
  health.deadline.reset();
}

void miss_deadline(Allocation& alloc) {
  std::string lack = "Task not running";
  for (const model::CheckState& check : alloc.state.checks) {
    if (!holds_health_back(alloc, check)) continue;
    lack = fmt::format("Check \"{}\" not passing", spec_of(alloc, check).name);
  }
  const jobspec::UpdatePolicy& update = alloc.group.update;
  const std::string message = fmt::format("{} for min_healthy_time of {} by healthy_deadline of {}",
                                          lack, jobspec::format_duration(update.min_healthy_time),
                                          jobspec::format_duration(update.healthy_deadline));
  for (const Task& task : alloc.tasks) {
    if (task.is_poststop() || task.state.succeeded) continue;
    alloc.tell(task, model::EventType::alloc_unhealthy, message);
  }
  decide(alloc, false);
}

}  // namespace

void settle_health(Allocation& alloc) {
  model::Health& health = alloc.state.health;
  if (health.is_up && !health.deadline) return;
  if (!is_passing(alloc)) {
    health.passing_since.reset();
  } else if (!health.passing_since) {
    health.passing_since = alloc.turn.now.steady;
  }
  const auto has_passed_for = [&](model::Duration time) {
    return health.passing_since && alloc.turn.is_due(model::later(*health.passing_since, time));
  };
  if (!health.is_up) {
    health.is_up = has_passed_for(has_proof_of_health(alloc) ? 0s : proof_by_survival);
  }

  if (!health.deadline || alloc.state.suspends) return;
  if (alloc.state.cause) {
    decide(alloc, false);
  } else if (alloc.is_cancelled()) {
    health.deadline.reset();
  } else if (alloc.state.wind_down || has_passed_for(alloc.group.update.min_healthy_time)) {
    decide(alloc, true);
  } else if (alloc.turn.is_due(health.deadline)) {
    miss_deadline(alloc);
  }
}

}  // namespace lifecycle
