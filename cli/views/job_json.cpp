#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/screens/json.hpp"
#include "cli/views/json.hpp"
#include "cli/views/json_parts.hpp"
#include "jobspec/print.hpp"
#include "store/past_allocs.hpp"

namespace cli {
namespace {

using nlohmann::json;

json job_object(const model::JobState& job, const model::JobVersion& version) {
  json fields = version_object(version);
  fields["Status"] = model::name_of(job.status());
  fields["Stop"] = job.stop.has_value();
  return fields;
}

json summary_object(const JobView& job) {
  json summary = {{"JobID", job.line.id}, {"Namespace", job.name_space}};
  for (const GroupCounts& counts : job.summary) {
    summary["Summary"][counts.group] = {
        {"Queued", counts.queued},  {"Starting", counts.starting}, {"Running", counts.running},
        {"Failed", counts.failed},  {"Complete", counts.complete}, {"Lost", counts.lost},
        {"Unknown", counts.unknown}};
  }
  for (const auto& [key, status] : {std::pair("Pending", "pending"),
                                    std::pair("Running", "running"), std::pair("Dead", "dead")}) {
    const std::string_view wanted = status;
    summary["Children"][key] = std::ranges::count_if(
        job.children, [&](const JobLine& child) { return child.status.starts_with(wanted); });
  }
  return summary;
}

json deployment_object(const model::JobState& job, const DeploymentView& deployment) {
  json fields = {{"ID", deployment.id},
                 {"JobID", job.id},
                 {"JobVersion", job.deployment ? job.deployment->job_version : 0},
                 {"Status", deployment.status},
                 {"StatusDescription", deployment.description}};
  for (const DeployedGroupView& group : deployment.groups) {
    fields["TaskGroups"][group.name] = {
        {"AutoRevert", group.auto_revert},
        {"Promoted", group.is_promoted},
        {"DesiredTotal", group.desired},
        {"DesiredCanaries", group.canaries},
        {"PlacedAllocs", group.placed},
        {"HealthyAllocs", group.healthy},
        {"UnhealthyAllocs", group.unhealthy},
        {"RequireProgressBy", time_or_null(group.progress_deadline)}};
  }
  return fields;
}

}  // namespace

json version_object(const model::JobVersion& version) {
  json job = json::parse(jobspec::canonical_json(*version.spec));
  job["Version"] = version.number;
  job["Stable"] = version.is_stable;
  job["SubmitTime"] = nanoseconds_of(version.submitted_at);
  job["JobModifyIndex"] = version.number + 1;
  return job;
}

std::string job_list_json(const std::vector<store::JobSummary>& jobs,
                          const std::vector<std::string>& unsupervised) {
  return format_json(list_of(jobs, [&](const store::JobSummary& job) {
    json stub;
    stub["ID"] = job.id;
    stub["ParentID"] = job.parent_id;
    stub["Type"] = job.type.substr(0, job.type.find('/'));
    stub["Periodic"] = job.type.find("/periodic") != std::string::npos;
    stub["ParameterizedJob"] = job.type.ends_with("/parameterized");
    stub["Priority"] = job.priority;
    stub["Status"] = job.status.substr(0, job.status.find(' '));
    stub["Stop"] = job.status.ends_with("(stopped)");
    stub["SubmitTime"] = nanoseconds_of(job.submitted_at);
    stub["NeedsResume"] = std::ranges::count(unsupervised, job.id) > 0;
    return stub;
  }));
}

std::string job_status_json(store::Store& store, const model::JobState& job, const JobView& view) {
  json status;
  status["ID"] = job.id;
  status["Status"] = model::name_of(job.status());
  status["Stop"] = job.stop.has_value();
  status["Version"] = job.version;
  status["NextLaunch"] = time_or_null(job.next_launch);
  status["Summary"] = summary_object(view);
  status["Allocations"] = alloc_stubs(store, store::with_past_allocs(store, job));
  status["LatestDeployment"] = view.deployment ? deployment_object(job, *view.deployment) : json();
  status["Evaluations"] = list_of(view.evaluations, [](const DelayedEvaluation& evaluation) {
    return json{{"ID", evaluation.id},
                {"Status", "pending"},
                {"TaskGroup", evaluation.group},
                {"WaitUntil", format_exact_time(evaluation.due)}};
  });
  return format_json(json::array({status}));  // Nomad prints a list of one.
}

std::string job_json(const model::JobState& job, const model::JobVersion& version) {
  return format_json(job_object(job, version));
}

std::string inspect_json(const model::JobState& job, const model::JobVersion& version) {
  return format_json({{"Job", job_object(job, version)}});
}

std::string history_json(const model::JobState& job,
                         const std::vector<model::JobVersion>& versions) {
  return format_json(list_of(
      versions, [&](const model::JobVersion& version) { return job_object(job, version); }));
}

}  // namespace cli
