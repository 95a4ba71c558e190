#include <fmt/core.h>

#include "scheduler/steps.hpp"

namespace scheduler {
namespace {

using model::DeployedGroup;
using model::Deployment;
using model::DeploymentStatus;

Deployment* running_deployment(JobState& job) {
  const bool is_running = job.deployment && job.deployment->status == DeploymentStatus::running;
  return is_running ? &*job.deployment : nullptr;
}

bool is_part_of(const Deployment& deployment, const DeployedGroup& group, const Alloc& alloc) {
  return alloc.health.deployment_id == deployment.id && alloc.group == group.name;
}

void allow_more_time(const JobState& job, DeployedGroup& group, Turn& turn) {
  const model::Duration allowance = job.spec().find_group(group.name)->update.progress_deadline;
  if (allowance == model::Duration()) return;
  group.progress_by = turn.after(allowance);
  group.progress_deadline = model::later(turn.now.wall, allowance);
}

bool needs_more_health(const DeployedGroup& group) {
  return group.healthy < (group.awaits_promotion() ? group.desired_canaries : group.desired);
}

void count_health(JobState& job, const Deployment& deployment, DeployedGroup& group, Turn& turn) {
  int healthy = 0;
  int undecided = 0;
  for (const Alloc& alloc : job.allocs) {
    if (!is_part_of(deployment, group, alloc) || !is_wanted(alloc)) continue;
    healthy += alloc.health.healthy == true ? 1 : 0;
    undecided += alloc.health.healthy ? 0 : 1;
  }
  if (healthy > group.healthy) allow_more_time(job, group, turn);
  group.healthy = healthy;
  group.unhealthy = group.placed - healthy - undecided;
}

// An unhealthy allocation that is rescheduled has until the progress deadline to do better.
std::optional<std::string> why_failed(JobState& job, const Deployment& deployment,
                                      const DeployedGroup& group, Turn& turn) {
  const bool is_beyond_mending = std::ranges::any_of(job.allocs, [&](const Alloc& alloc) {
    return is_part_of(deployment, group, alloc) && is_wanted(alloc) &&
           alloc.health.healthy == false && !(group.progress_by && will_be_rescheduled(job, alloc));
  });
  if (is_beyond_mending) return "Failed due to unhealthy allocations";
  if (needs_more_health(group) && turn.is_due(group.progress_by)) {
    return "Failed due to progress deadline";
  }
  return std::nullopt;
}

void fail_deployment(JobState& job, Deployment& deployment, const std::string& why, bool reverts,
                     Turn& turn) {
  deployment.status = DeploymentStatus::failed;
  deployment.description = why;
  if (!job.setback) {
    job.setback = {.message = "the deployment ended: " + why, .time = turn.now.steady};
  }
  if (!reverts) return;
  const auto stable = std::find_if(job.versions.rbegin(), job.versions.rend(),
                                   [](const auto& version) { return version.second.is_stable; });
  const auto spec = stable == job.versions.rend() ? nullptr : stable->second.spec;
  // Going back to the same jobspec would fail again, for ever.
  if (!spec || spec == job.versions.at(job.version).spec) {
    deployment.description += " - no stable job version to auto revert to";
    return;
  }
  job.setback->message += fmt::format("; rolling back to job version {}", stable->first);
  add_version(job, spec, turn);
  update_in_place(job, false, turn);
  // That version has been tried already.
  if (Deployment* rollback = running_deployment(job)) {
    for (DeployedGroup& group : rollback->groups) {
      group.desired_canaries = 0;
      group.auto_revert = false;
    }
  }
}

void promote(JobState& job, DeployedGroup& group, Turn& turn) {
  group.is_promoted = true;
  allow_more_time(job, group, turn);
  for (Alloc& alloc : job.allocs) {
    if (alloc.group == group.name && alloc.job_version == job.version)
      alloc.health.is_canary = false;
  }
}

void promote_if_automatic(JobState& job, Deployment& deployment, Turn& turn) {
  if (!awaits_promotion(job)) return;
  for (DeployedGroup& group : deployment.groups) {
    if (group.awaits_promotion() && job.spec().find_group(group.name)->update.auto_promote) {
      promote(job, group, turn);
    }
  }
}

std::string progress_in_words(const JobState& job, const Deployment& deployment) {
  std::string words = "Deployment is running";
  for (const DeployedGroup& group : deployment.groups) {
    if (!group.awaits_promotion()) continue;
    if (!job.spec().find_group(group.name)->update.auto_promote) {
      return "Deployment is running but requires manual promotion";
    }
    words = "Deployment is running pending automatic promotion";
  }
  return words;
}

}  // namespace

void begin_deployment(JobState& job, Turn& turn) {
  cancel_deployment(job, "Cancelled due to newer version of job");
  if (job.spec().type != jobspec::JobType::service) return;
  Deployment deployment{.id = turn.random.id(), .job_version = job.version};
  for (const jobspec::Group& group : job.spec().groups) {
    if (group.update.max_parallel == 0 || group.count == 0) continue;
    deployment.groups.push_back(
        {.name = group.name, .desired = group.count, .auto_revert = group.update.auto_revert});
    allow_more_time(job, deployment.groups.back(), turn);
  }
  if (!deployment.groups.empty()) job.deployment = std::move(deployment);
}

void cancel_deployment(JobState& job, const std::string& why) {
  Deployment* deployment = running_deployment(job);
  if (deployment == nullptr) return;
  deployment->status = DeploymentStatus::cancelled;
  deployment->description = why;
  for (Alloc& alloc : job.allocs) alloc.health.deadline.reset();
}

DeployedGroup* deployed_group(JobState& job, std::string_view group) {
  if (!job.deployment || job.deployment->job_version != job.version) return nullptr;
  if (job.deployment->status == DeploymentStatus::cancelled) return nullptr;
  const auto found = std::ranges::find(job.deployment->groups, group, &DeployedGroup::name);
  return found == job.deployment->groups.end() ? nullptr : &*found;
}

bool has_deployment_failed(const JobState& job) {
  return job.deployment && job.deployment->job_version == job.version &&
         job.deployment->status == DeploymentStatus::failed;
}

void join_deployment(JobState& job, Alloc& alloc, Turn& turn) {
  const Deployment* deployment = running_deployment(job);
  DeployedGroup* group = deployed_group(job, alloc.group);
  if (deployment == nullptr || group == nullptr) return;
  group->placed += 1;
  alloc.health.deployment_id = deployment->id;
  alloc.health.healthy.reset();
  alloc.health.decided_at.reset();
  alloc.health.deadline = turn.after(job.group_of(alloc).update.healthy_deadline);
}

void settle_deployment(JobState& job, Turn& turn) {
  Deployment* deployment = running_deployment(job);
  if (deployment == nullptr) return;
  for (DeployedGroup& group : deployment->groups) count_health(job, *deployment, group, turn);
  promote_if_automatic(job, *deployment, turn);
  for (const DeployedGroup& group : deployment->groups) {
    if (const std::optional<std::string> why = why_failed(job, *deployment, group, turn)) {
      return fail_deployment(job, *deployment, *why, group.auto_revert, turn);
    }
  }
  deployment->description = progress_in_words(job, *deployment);
  const bool is_unfinished =
      std::ranges::any_of(deployment->groups, [](const DeployedGroup& group) {
        return group.awaits_promotion() || needs_more_health(group);
      });
  if (is_unfinished) return;
  deployment->status = DeploymentStatus::successful;
  deployment->description = "Deployment completed successfully";
  job.versions.at(job.version).is_stable = true;
}

bool awaits_promotion(const JobState& job) {
  if (!job.deployment || job.deployment->status != DeploymentStatus::running) return false;
  const std::vector<DeployedGroup>& groups = job.deployment->groups;
  return std::ranges::any_of(groups, &DeployedGroup::awaits_promotion) &&
         std::ranges::none_of(groups, [](const DeployedGroup& group) {
           return group.awaits_promotion() && needs_more_health(group);
         });
}

void handle(JobState& job, const model::request::Promote& request, Turn& turn) {
  Deployment* deployment = running_deployment(job);
  if (deployment == nullptr)
    throw Refusal(fmt::format("job \"{}\" has no running deployment", job.id));
  std::vector<DeployedGroup*> chosen;
  for (const std::string& name : request.groups) {
    chosen.push_back(deployed_group(job, name));
    if (chosen.back() == nullptr || !chosen.back()->awaits_promotion()) {
      throw Refusal(fmt::format("group \"{}\" has no canaries to promote", name));
    }
  }
  for (DeployedGroup& group : deployment->groups) {
    if (request.groups.empty() && group.awaits_promotion()) chosen.push_back(&group);
  }
  if (chosen.empty()) throw Refusal(fmt::format("job \"{}\" has no canaries to promote", job.id));
  for (const DeployedGroup* group : chosen) {
    if (!needs_more_health(*group)) continue;
    throw Refusal(fmt::format("group \"{}\" has {} of {} healthy canaries", group->name,
                              group->healthy, group->desired_canaries));
  }
  for (DeployedGroup* group : chosen) promote(job, *group, turn);
  job.eval_id = turn.random.id();
}

}  // namespace scheduler
