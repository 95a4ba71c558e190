#include "cli/remote/outlook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/remote/placement.hpp"

namespace cli::remote {
namespace {

bool is_open(const Json& evaluation) {
  const std::string status = evaluation["Status"].text();
  return status == "pending" || status == "blocked";
}

// It may still place something, though the job has been stopped since it began.
bool is_under_way(const Json& evaluation) {
  return evaluation["Status"].text() == "pending" && !evaluation["WaitUntil"].time();
}

bool has_checks(const std::vector<jobspec::Service>& services) {
  return std::ranges::any_of(services, [](const auto& service) { return !service.checks.empty(); });
}

// Only the deployment tells how checks are doing, whichever provider runs them.
bool needs_deployment_health(const jobspec::Group& group) {
  if (group.update.health_check == jobspec::HealthCheck::manual) return false;
  return group.update.sets_min_healthy_time || has_checks(group.services) ||
         std::ranges::any_of(group.tasks, has_checks, &jobspec::Task::services);
}

bool are_tasks_in_order(const jobspec::Group& group, const Alloc& alloc) {
  return std::ranges::all_of(group.tasks, [&](const jobspec::Task& task) {
    const model::TaskState* state = alloc.state.find_task(task.name);
    if (task.lifecycle.hook == jobspec::Hook::poststop) return true;
    return state != nullptr && (state->stage == model::Stage::running ||
                                (state->stage == model::Stage::dead && !state->failed));
  });
}

}  // namespace

// The job is read first: if it is dead, the allocations that are read after it are its last.
Outlook Outlook::read(const Cluster& cluster, const std::string& job_id) {
  Outlook outlook{.job = cluster.find(job_path(job_id))};
  outlook.evaluations = cluster.get(job_path(job_id, "evaluations"));
  if (!outlook.job["Type"].text().ends_with("batch"))
    outlook.deployment = cluster.find(job_path(job_id, "deployment"));
  outlook.allocs = allocs_of(cluster, job_id);
  return outlook;
}

bool Outlook::has_ended() const {
  if (!std::ranges::all_of(allocs, &model::Alloc::is_over, &Alloc::state)) return false;
  if (job.is_null()) return true;
  if (std::ranges::any_of(evaluations.items(), is_stopped() ? is_under_way : is_open)) return false;
  // Nomad calls a system job running for as long as it is wanted.
  return is_stopped() || job["Status"].text() == "dead" ||
         (job["Type"].text() == "system" && !allocs.empty());
}

Json Outlook::evaluation(const std::string& id) const {
  for (const Json& each : evaluations.items()) {
    if (each["ID"].text() == id) return each;
  }
  return {};
}

std::optional<model::Wall> Outlook::replacement_time(const Alloc& alloc) const {
  const std::string id = alloc.raw["FollowupEvalID"].text();
  if (id.empty() || alloc.is_replaced()) return std::nullopt;
  const Json follow_up = evaluation(id);
  return is_open(follow_up) ? follow_up["WaitUntil"].time() : std::nullopt;
}

std::optional<model::Cause> Outlook::first_cause() const {
  std::optional<model::Cause> first;
  std::optional<model::Cause> stop;
  for (const Alloc& alloc : allocs) {
    const bool is_current = alloc.state.job_version == job["Version"].count();
    if (!is_current || alloc.is_replaced() || replacement_time(alloc)) continue;
    const std::optional<model::Cause>& cause = alloc.state.cause;
    if (cause && (!first || cause->time < first->time)) first = cause;
    if (alloc.is_wanted() || !has_ended()) continue;
    stop = {.outcome = model::Outcome::stopped,
            .alloc_id = alloc.state.id,
            .message = alloc.state.name() + ": " + alloc.raw["DesiredDescription"].text()};
  }
  return first ? first : stop;
}

std::string Outlook::why_unplaced(const control::Accepted& accepted) const {
  const Json own = evaluation(accepted.eval_id);
  if (own["Status"].text() == "failed") {
    return "its evaluation failed: " + own["StatusDescription"].text();
  }
  if (is_open(own)) return "";  // An earlier version may have left one blocked.
  // These are never blocked: Nomad evaluates them again when a node changes.
  if (job["Type"].text().starts_with("sys")) {
    const std::string failure = placement_failure(own);
    return failure.empty() && allocs.empty() && !own.is_null() ? "no node was given any of its work"
                                                               : failure;
  }
  return why_blocked(evaluations);
}

Json Outlook::deployment_of(int version) const {
  return !deployment.is_null() && deployment["JobVersion"].count() == version ? deployment : Json();
}

std::optional<model::Cause> Outlook::setback(const control::Accepted& accepted) const {
  const int version = accepted.job_version;
  for (const Alloc& alloc : allocs) {
    if (alloc.state.job_version == version && alloc.state.cause) return alloc.state.cause;
  }
  const auto failure = [](std::string message) {
    return model::Cause{.message = std::move(message)};
  };
  for (const Alloc& alloc : allocs) {
    if (alloc.state.job_version != version || alloc.state.health.healthy != false) continue;
    return failure(
        fmt::format("group \"{}\" was not healthy by its healthy_deadline", alloc.state.group));
  }
  if (const Json own = deployment_of(version); own["Status"].text() == "failed") {
    return failure("the deployment of this version has failed: " + own["StatusDescription"].text());
  }
  if (job["Version"].count() != version) {
    return failure(fmt::format("version {} has taken its place", job["Version"].count()));
  }
  const std::string why = why_unplaced(accepted);
  return why.empty() ? std::nullopt : std::optional(failure(why));
}

bool Outlook::is_serving(const jobspec::Job& spec, const control::Accepted& accepted) const {
  if (is_open(evaluation(accepted.eval_id))) return false;
  const Json deployed = deployment_of(accepted.job_version)["TaskGroups"];
  int missing = 0;
  for (const jobspec::Group& group : spec.groups) missing += group.count;
  for (const Alloc& alloc : allocs) {
    if (!alloc.is_wanted()) continue;
    const jobspec::Group* group = spec.find_group(alloc.state.group);
    if (alloc.state.job_version != accepted.job_version || group == nullptr) return false;
    const bool awaits_health = needs_deployment_health(*group) && !deployed[group->name].is_null();
    if (awaits_health && alloc.state.health.healthy != true) return false;
    if (!are_tasks_in_order(*group, alloc)) return false;
    --missing;
  }
  return missing <= 0 || spec.type == jobspec::JobType::system;
}

bool Outlook::awaits_promotion(int version) const {
  bool awaits = false;
  for (const auto& [name, group] : deployment_of(version)["TaskGroups"].members()) {
    const int canaries = group["DesiredCanaries"].count();
    if (canaries == 0 || group["Promoted"].flag()) continue;
    if (group["HealthyAllocs"].count() < canaries) return false;
    awaits |= !group["AutoPromote"].flag();
  }
  return awaits;
}

}  // namespace cli::remote
