#include <algorithm>

#include "cli/lookup.hpp"
#include "cli/views/views.hpp"
#include "store/past_allocs.hpp"

namespace cli {
namespace {

int& count_for(GroupCounts& counts, model::ClientStatus status) {
  switch (status) {
    case model::ClientStatus::pending: return counts.starting;
    case model::ClientStatus::running: return counts.running;
    case model::ClientStatus::complete: return counts.complete;
    case model::ClientStatus::failed: return counts.failed;
    case model::ClientStatus::unknown: return counts.unknown;
    case model::ClientStatus::lost: break;
  }
  return counts.lost;
}

// A group that the job no longer has keeps its line for as long as it has allocations.
std::vector<GroupCounts> summary_of(const model::JobState& job,
                                    const std::vector<model::Alloc>& allocs) {
  std::vector<GroupCounts> summary;
  for (const jobspec::Group& group : job.spec().groups) {
    summary.push_back({.group = group.name, .queued = job.queued(group)});
  }
  for (const model::Alloc& alloc : allocs) {
    auto counts = std::ranges::find(summary, alloc.group, &GroupCounts::group);
    if (counts == summary.end()) counts = summary.insert(counts, {.group = alloc.group});
    ++count_for(*counts, alloc.client_status());
  }
  return summary;
}

std::vector<DelayedEvaluation> evaluations_of(const model::JobState& job) {
  std::vector<DelayedEvaluation> evaluations;
  if (job.stop || job.verdict) return evaluations;
  for (const model::Alloc& alloc : job.allocs) {
    if (!alloc.follow_up || !alloc.next_id.empty()) continue;
    evaluations.push_back({alloc.group, alloc.follow_up->eval_id, alloc.follow_up->due_wall});
  }
  return evaluations;
}

DeploymentView deployment_view(const model::Deployment& deployment) {
  DeploymentView view{deployment.id, std::string(model::name_of(deployment.status)),
                      deployment.description};
  for (const model::DeployedGroup& group : deployment.groups) {
    const bool has_deadline = group.progress_deadline != model::Wall();
    view.groups.push_back({.name = group.name,
                           .auto_revert = group.auto_revert,
                           .is_promoted = group.is_promoted,
                           .desired = group.desired,
                           .canaries = group.desired_canaries,
                           .placed = group.placed,
                           .healthy = group.healthy,
                           .unhealthy = group.unhealthy,
                           .progress_deadline = has_deadline
                                                    ? std::optional(group.progress_deadline)
                                                    : std::nullopt});
  }
  return view;
}

ParametersView parameters_view(const jobspec::Parameterized& parameters) {
  constexpr const char* payload_rules[] = {"optional", "required", "forbidden"};
  return {payload_rules[static_cast<int>(parameters.payload)], parameters.meta_required,
          parameters.meta_optional};
}

}  // namespace

JobLine job_line(const store::JobSummary& job) {
  return {job.id, job.type, job.priority, job.status, job.submitted_at};
}

JobView job_view(store::Store& store, const model::JobState& job) {
  const jobspec::Job& spec = job.spec();
  const std::vector<model::Alloc> allocs = store::with_past_allocs(store, job);
  JobView view{.line = {.id = job.id,
                        .type = std::string(name_of(spec.type)),
                        .priority = spec.priority,
                        .status = std::string(model::name_of(job.status())) +
                                  (job.verdict && job.stop ? " (stopped)" : ""),
                        .submitted_at = job.versions.at(job.version).submitted_at},
               .name = spec.name,
               .datacenters = spec.datacenters,
               .name_space = spec.name_space,
               .is_periodic = spec.periodic.has_value(),
               .next_launch = job.next_launch,
               .summary = summary_of(job, allocs),
               .evaluations = evaluations_of(job),
               .allocs = alloc_lines(allocs, store.node_id())};
  if (spec.parameterized) view.parameters = parameters_view(*spec.parameterized);
  if (spec.is_parent()) {
    std::ranges::transform(children_of(store, job.id), std::back_inserter(view.children), job_line);
  }
  if (job.deployment) view.deployment = deployment_view(*job.deployment);
  return view;
}

}  // namespace cli
