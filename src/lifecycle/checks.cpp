#include <fmt/core.h>

#include "lifecycle/steps.hpp"

namespace lifecycle {
namespace {

using model::CheckState;
using model::CheckStatus;

void start_afresh(Allocation& alloc, CheckState& check) {
  const bool starts_passing = spec_of(alloc, check).initial_status == "passing";
  check = {.task = check.task,
           .service = check.service,
           .check = check.check,
           .watch_id = alloc.turn.random.id(),
           .status = starts_passing ? CheckStatus::success : CheckStatus::pending,
           .changed_at = alloc.turn.now.wall,
           .since = alloc.turn.now.steady};
}

// Makes the checks of one task's services, or of the group's, come and go with those services.
void follow_services(Allocation& alloc, const std::vector<jobspec::Service>& services,
                     const model::TaskState* task) {
  if (services.empty()) return;
  std::vector<CheckState>& checks = alloc.state.checks;
  const std::string owner = task != nullptr ? task->name : "";
  if (!offers_services(alloc.state, task)) {
    std::erase_if(checks, [&](const CheckState& check) { return check.task == owner; });
    return;
  }
  if (std::ranges::count(checks, owner, &CheckState::task) > 0) return;
  for (int service = 0; service < std::ssize(services); ++service) {
    for (int check = 0; check < std::ssize(services[service].checks); ++check) {
      start_afresh(alloc, checks.emplace_back(CheckState{owner, service, check}));
    }
  }
}

// When `limit` probes in a row will have failed, counting none within the grace period.
model::Steady end_of_patience(const jobspec::Check& spec, model::Steady started,
                              model::Steady failing_since) {
  const model::Steady first = std::max(failing_since, model::later(started, spec.restart.grace));
  const auto most = model::Duration::max() / std::max(spec.interval, model::Duration(1));
  return model::later(first, spec.interval * std::min<std::int64_t>(spec.restart.limit - 1, most));
}

void enforce_check_restart(Allocation& alloc, CheckState& check) {
  if (alloc.state.wind_down || !alloc.turn.is_due(check.restart_at)) return;
  const jobspec::Check& spec = spec_of(alloc, check);
  const std::string name = check.task.empty() ? spec.task : check.task;
  const auto is_target = [&](const Task& task) {
    const bool serves = task.is_long_lived || task.is(jobspec::Hook::main);
    return task.state.stage == model::Stage::running && !task.state.ending &&
           (name.empty() ? serves : task.spec.name == name);
  };

  // A group's check begins before its tasks do, and that time is not held against them.
  model::Steady due =
      alloc.any(is_target) ? alloc.turn.now.steady : alloc.turn.after(spec.interval);
  for (const Task& task : alloc.tasks) {
    const model::Steady started = task.state.running_since;
    if (is_target(task)) due = std::max(due, end_of_patience(spec, started, started));
    if (name.empty() && task.is(jobspec::Hook::main) && task.state.stage == model::Stage::waiting) {
      due = std::max(due, alloc.turn.after(spec.interval));
    }
  }
  check.restart_at = due;
  if (!alloc.turn.is_due(due)) return;

  for (const Task& task : alloc.tasks) {
    if (!is_target(task)) continue;
    alloc.tell(task, model::EventType::restart_signaled,
               fmt::format("healthcheck: check \"{}\" unhealthy", spec.name));
    task.state.trouble =
        alloc.blame(task, fmt::format("failed its check \"{}\": {}", spec.name, check.output));
    end_run(alloc, task, model::Ending::Purpose::retry);
  }
  start_afresh(alloc, check);
}

}  // namespace

bool offers_services(const model::Alloc& alloc, const model::TaskState* task) {
  if (task != nullptr) return task->stage == model::Stage::running && !task->ending;
  return alloc.setup == model::Setup::done && !alloc.wind_down;
}

const jobspec::Service& service_of(const jobspec::Group& group, const CheckState& check) {
  const jobspec::Task* task = group.find_task(check.task);
  return (task != nullptr ? task->services : group.services).at(check.service);
}

const jobspec::Check& spec_of(const Allocation& alloc, const CheckState& check) {
  return service_of(alloc.group, check).checks.at(check.check);
}

bool is_warning(const jobspec::Check& spec, const CheckState& check) {
  return spec.type == jobspec::CheckType::script && check.status_code == 1;
}

void settle_checks(Allocation& alloc) {
  follow_services(alloc, alloc.group.services, nullptr);
  for (const Task& task : alloc.tasks) follow_services(alloc, task.spec.services, &task.state);
  for (CheckState& check : alloc.state.checks) enforce_check_restart(alloc, check);
}

// What an old process passed says nothing of the one that has taken its place.
void doubt_group_checks(Allocation& alloc) {
  for (CheckState& check : alloc.state.checks) {
    if (check.task.empty() && check.status == CheckStatus::success) start_afresh(alloc, check);
  }
}

void check_changed(Allocation& alloc, const model::input::CheckChanged& input) {
  const auto check = std::ranges::find(alloc.state.checks, input.watch_id, &CheckState::watch_id);
  if (check == alloc.state.checks.end()) return;
  check->status = input.result.status;
  check->status_code = input.result.status_code;
  check->output = input.result.output;
  check->changed_at = alloc.turn.now.wall;

  const jobspec::Check& spec = spec_of(alloc, *check);
  if (check->status != CheckStatus::failure ||
      (is_warning(spec, *check) && spec.restart.ignore_warnings)) {
    check->restart_at.reset();
  } else if (spec.restart.limit > 0 && !check->restart_at) {
    check->restart_at = end_of_patience(spec, check->since, alloc.turn.now.steady);
  }
}

}  // namespace lifecycle
