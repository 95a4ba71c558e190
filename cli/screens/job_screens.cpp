#include "cli/screens/job_screens.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/support/text.hpp"

namespace cli {
namespace {

using std::to_string;

std::string summary_section(const std::vector<GroupCounts>& summary) {
  std::vector<Row> rows{
      {"Task Group", "Queued", "Starting", "Running", "Failed", "Complete", "Lost", "Unknown"}};
  for (const GroupCounts& counts : summary) {
    rows.push_back({counts.group, to_string(counts.queued), to_string(counts.starting),
                    to_string(counts.running), to_string(counts.failed), to_string(counts.complete),
                    to_string(counts.lost), to_string(counts.unknown)});
  }
  if (std::ranges::none_of(summary, &GroupCounts::unknown)) drop_column(rows, "Unknown");
  return format_section("Summary", rows);
}

std::string evaluations_section(const std::vector<DelayedEvaluation>& evaluations,
                                const ScreenStyle& style) {
  std::vector<Row> rows{{"Task Group", "Eval ID", "Eval Time"}};
  for (const DelayedEvaluation& evaluation : evaluations) {
    rows.push_back({evaluation.group, style.id(evaluation.id), style.when(evaluation.due)});
  }
  return format_section("Future Rescheduling Attempts", rows);
}

std::string deployed_section(const std::vector<DeployedGroupView>& groups) {
  std::vector<Row> rows{{"Task Group", "Auto Revert", "Promoted", "Desired", "Canaries", "Placed",
                         "Healthy", "Unhealthy", "Progress Deadline"}};
  for (const DeployedGroupView& group : groups) {
    rows.push_back({group.name, format_bool(group.auto_revert),
                    group.canaries > 0 ? format_bool(group.is_promoted) : "N/A",
                    to_string(group.desired), to_string(group.canaries), to_string(group.placed),
                    to_string(group.healthy), to_string(group.unhealthy),
                    format_time(group.progress_deadline)});
  }
  if (std::ranges::none_of(groups, &DeployedGroupView::auto_revert)) {
    drop_column(rows, "Auto Revert");
  }
  if (std::ranges::none_of(groups, &DeployedGroupView::canaries)) {
    drop_column(rows, "Promoted");
    drop_column(rows, "Canaries");
  }
  return format_section("Deployed", rows);
}

std::string deployment_sections(const DeploymentView& deployment, const ScreenStyle& style) {
  return "\nLatest Deployment\n" +
         format_pairs({{"ID", style.id(deployment.id)},
                       {"Status", deployment.status},
                       {"Description", deployment.description}}) +
         deployed_section(deployment.groups);
}

std::string parameters_section(const ParametersView& parameters) {
  return "\nParameterized Job\n" +
         format_pairs({{"Payload", parameters.payload},
                       {"Required Metadata", jobspec::join(parameters.required_meta, ", ")},
                       {"Optional Metadata", jobspec::join(parameters.optional_meta, ", ")}});
}

std::string children_summary(std::string_view title, const std::vector<JobLine>& children) {
  const auto count = [&](std::string_view status) {
    return to_string(std::ranges::count_if(
        children, [&](const JobLine& child) { return child.status.starts_with(status); }));
  };
  return format_section(
      title, {{"Pending", "Running", "Dead"}, {count("pending"), count("running"), count("dead")}});
}

std::string children_section(std::string_view title, const std::vector<JobLine>& children,
                             std::string_view if_none) {
  if (children.empty()) return fmt::format("\n{}\n", if_none);
  std::vector<Row> rows{{"ID", "Status"}};
  for (const JobLine& child : children) rows.push_back({child.id, child.status});
  return format_section(title, rows);
}

}  // namespace

std::string job_list_screen(const std::vector<JobLine>& jobs) {
  if (jobs.empty()) return "No running jobs\n";
  std::vector<Row> rows{{"ID", "Type", "Priority", "Status", "Submit Date"}};
  for (const JobLine& job : jobs) {
    rows.push_back(
        {job.id, job.type, to_string(job.priority), job.status, format_time(job.submitted_at)});
  }
  return format_table(rows);
}

std::string short_job_screen(const JobView& job, const ScreenStyle& style) {
  Pairs pairs{{"ID", job.line.id},
              {"Name", job.name},
              {"Submit Date", format_time(job.line.submitted_at)},
              {"Type", job.line.type},
              {"Priority", to_string(job.line.priority)},
              {"Datacenters", jobspec::join(job.datacenters, ",")},
              {"Namespace", job.name_space},
              {"Status", job.line.status},
              {"Periodic", format_bool(job.is_periodic)},
              {"Parameterized", format_bool(job.parameters.has_value())}};
  if (job.next_launch) {
    pairs.emplace_back("Next Periodic Launch",
                       fmt::format("{} ({})", format_time(*job.next_launch),
                                   format_relative(*job.next_launch, style.now)));
  }
  return format_pairs(pairs);
}

std::string job_screen(const JobView& job, const ScreenStyle& style) {
  std::string text = short_job_screen(job, style);
  if (job.parameters) {
    return text + parameters_section(*job.parameters) +
           children_summary("Parameterized Job Summary", job.children) +
           children_section("Dispatched Jobs", job.children,
                            "No dispatched instances of parameterized job found");
  }
  if (job.is_periodic) {
    return text + children_summary("Children Job Summary", job.children) +
           children_section("Previously Launched Jobs", job.children,
                            "No instances of periodic job found");
  }
  text += summary_section(job.summary) + evaluations_section(job.evaluations, style);
  if (job.deployment) text += deployment_sections(*job.deployment, style);
  return text + "\nAllocations\n" + alloc_list_screen(job.allocs, style);
}

std::string alloc_list_screen(const std::vector<AllocLine>& allocs, const ScreenStyle& style) {
  if (allocs.empty()) return "No allocations placed\n";
  std::vector<Row> rows{{"ID", "Eval ID", "Node ID", "Node Name", "Task Group", "Version",
                         "Desired", "Status", "Created", "Modified"}};
  for (const AllocLine& alloc : allocs) {
    rows.push_back({style.id(alloc.id), style.id(alloc.eval_id), style.id(alloc.node_id),
                    alloc.node_name, alloc.group, to_string(alloc.job_version),
                    alloc.desired_status, alloc.client_status, style.when(alloc.created_at),
                    style.when(alloc.modified_at)});
  }
  if (!style.verbose) {
    drop_column(rows, "Eval ID");
    drop_column(rows, "Node Name");
  }
  return format_table(rows);
}

std::string history_screen(const std::vector<VersionView>& versions) {
  std::vector<std::string> blocks;
  for (const VersionView& version : versions) {
    std::string block = format_pairs({{"Version", to_string(version.number)},
                                      {"Stable", format_bool(version.is_stable)},
                                      {"Submit Date", format_time(version.submitted_at)}});
    if (!version.diff.empty()) block += "Diff        = \n" + version.diff;
    blocks.push_back(std::move(block));
  }
  return jobspec::join(blocks, "\n");
}

}  // namespace cli
