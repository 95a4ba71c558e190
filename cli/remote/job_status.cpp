#include <algorithm>

#include "cli/commands/common.hpp"
#include "cli/output.hpp"
#include "cli/remote/commands.hpp"
#include "cli/remote/lookup.hpp"
#include "cli/remote/options.hpp"
#include "cli/remote/outlook.hpp"
#include "cli/remote/placement.hpp"
#include "cli/remote/views.hpp"
#include "jobspec/cron/cron.hpp"

namespace cli::remote {
namespace {

// In an entry of a list these two are flags, and the type names them. In a whole job they are not.
std::string type_of(const Json& job) {
  return job["Type"].text() + (job["Periodic"].flag() ? "/periodic" : "") +
         (job["ParameterizedJob"].flag() ? "/parameterized" : "");
}

JobLine job_line(const Json& job) {
  const std::string status = job["Status"].text();
  return {.id = job["ID"].text(),
          .type = type_of(job),
          .priority = job["Priority"].count(),
          .status = status + (status == "dead" && job["Stop"].flag() ? " (stopped)" : ""),
          .submitted_at = job["SubmitTime"].time_or_epoch()};
}

std::vector<GroupCounts> summary_view(const Json& summary) {
  std::vector<GroupCounts> groups;
  for (const auto& [group, counts] : summary["Summary"].members()) {
    groups.push_back({.group = group,
                      .queued = counts["Queued"].count(),
                      .starting = counts["Starting"].count(),
                      .running = counts["Running"].count(),
                      .failed = counts["Failed"].count(),
                      .complete = counts["Complete"].count(),
                      .lost = counts["Lost"].count(),
                      .unknown = counts["Unknown"].count()});
  }
  return groups;
}

DeploymentView deployment_view(const Json& deployment) {
  DeploymentView view{deployment["ID"].text(), deployment["Status"].text(),
                      deployment["StatusDescription"].text()};
  for (const auto& [name, group] : deployment["TaskGroups"].members()) {
    view.groups.push_back({.name = name,
                           .auto_revert = group["AutoRevert"].flag(),
                           .is_promoted = group["Promoted"].flag(),
                           .desired = group["DesiredTotal"].count(),
                           .canaries = group["DesiredCanaries"].count(),
                           .placed = group["PlacedAllocs"].count(),
                           .healthy = group["HealthyAllocs"].count(),
                           .unhealthy = group["UnhealthyAllocs"].count(),
                           .progress_deadline = group["RequireProgressBy"].time()});
  }
  return view;
}

std::optional<model::Wall> next_launch(const Json& job) {
  const Json periodic = job["Periodic"];
  if (!periodic["Enabled"].flag() || job["Stop"].flag() || is_parameterized(job)) {
    return std::nullopt;
  }
  std::vector<std::string> crons = periodic["Specs"].texts();
  if (crons.empty()) crons = {periodic["Spec"].text()};
  const std::string zone = periodic["TimeZone"].text();
  try {
    return cron::next_launch(crons, zone.empty() ? "UTC" : zone, std::chrono::system_clock::now());
  } catch (const std::invalid_argument&) {
    return std::nullopt;  // This host may lack a zone that the cluster has.
  }
}

JobView job_view(const Outlook& outlook, const Json& summary) {
  const Json& job = outlook.job;
  JobView view{.line = job_line(job),
               .name = job["Name"].text(),
               .datacenters = job["Datacenters"].texts(),
               .name_space = job["Namespace"].text(),
               .is_periodic = !job["Periodic"].is_null(),
               .next_launch = next_launch(job),
               .summary = summary_view(summary)};
  if (is_parameterized(job)) {
    const Json rules = job["ParameterizedJob"];
    view.parameters = {rules["Payload"].text(), rules["MetaRequired"].texts(),
                       rules["MetaOptional"].texts()};
  }
  if (!outlook.deployment.is_null()) view.deployment = deployment_view(outlook.deployment);
  for (const Alloc& alloc : outlook.allocs) {
    view.allocs.push_back(alloc_line(alloc));
    const std::optional<model::Wall> due = outlook.replacement_time(alloc);
    if (!due || outlook.is_stopped()) continue;
    view.evaluations.push_back({alloc.state.group, alloc.raw["FollowupEvalID"].text(), *due});
  }
  return view;
}

std::string status_json(const Outlook& outlook, const Json& summary) {
  std::vector<Json> allocs;
  allocs.reserve(outlook.allocs.size());
  for (const Alloc& alloc : outlook.allocs) allocs.push_back(alloc.raw);
  const Json status = Json::object({{"ID", outlook.job["ID"]},
                                    {"Status", outlook.job["Status"]},
                                    {"Stop", outlook.job["Stop"]},
                                    {"Version", outlook.job["Version"]},
                                    {"Summary", summary},
                                    {"Allocations", Json::list(allocs)},
                                    {"LatestDeployment", outlook.deployment},
                                    {"Evaluations", outlook.evaluations}});
  return Json::list({status}).formatted();
}

std::string job_list(const Cluster& cluster, const Arguments& arguments) {
  if (arguments.has("short") || arguments.has("verbose")) {
    throw std::runtime_error("-short and -verbose need a job's id");
  }
  const Json jobs = cluster.get("jobs");
  if (arguments.has("json")) return jobs.formatted();
  std::vector<JobLine> lines;
  for (const Json& job : jobs.items()) lines.push_back(job_line(job));
  return job_list_screen(lines);
}

}  // namespace

int job_status(const Arguments& arguments) {
  const Cluster cluster(connection_from(arguments));
  if (arguments.operands.empty()) {
    print(job_list(cluster, arguments));
    return 0;
  }
  const std::string id = find_job(cluster, arguments.operands[0])["ID"].text();
  Outlook outlook = Outlook::read(cluster, id);
  std::ranges::reverse(outlook.allocs);
  const Json summary = cluster.get(job_path(id, "summary"));
  JobView view = job_view(outlook, summary);
  for (const Json& child : children_of(cluster, outlook.job))
    view.children.push_back(job_line(child));
  const auto screen = arguments.has("short") ? short_job_screen : job_screen;
  print(arguments.has("json") ? status_json(outlook, summary) : screen(view, style_for(arguments)));
  if (const std::string why = why_blocked(outlook.evaluations); !why.empty()) report_warning(why);
  return 0;
}

}  // namespace cli::remote
