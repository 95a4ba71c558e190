#include "cli/remote/views.hpp"

#include <algorithm>

#include "cli/remote/lookup.hpp"

namespace cli::remote {
namespace {

TaskView task_view(const Alloc& alloc, const Json& task, const std::string& hook) {
  const std::string name = task["Name"].text();
  const Json state = alloc.raw["TaskStates"][name];
  const Json resources = alloc.raw["AllocatedResources"]["Tasks"][name];
  TaskView view{.name = name,
                .lifecycle = hook + (task["Lifecycle"]["Sidecar"].flag() ? " sidecar" : ""),
                .state = state.is_null() ? "pending" : state["State"].text(),
                .cpu_mhz = resources["Cpu"]["CpuShares"].count(),
                .memory_mb = resources["Memory"]["MemoryMB"].count(),
                .started_at = state["StartedAt"].time(),
                .finished_at = state["FinishedAt"].time(),
                .restarts = state["Restarts"].count(),
                .last_restart = state["LastRestart"].time()};
  for (const Json& event : state["Events"].items()) {
    view.events.push_back(
        {event["Time"].time_or_epoch(), event["Type"].text(), event["DisplayMessage"].text()});
  }
  return view;
}

std::vector<TaskView> task_views(const Alloc& alloc) {
  std::vector<TaskView> views;
  for (const std::string hook : {"prestart", "main", "poststart", "poststop"}) {
    for (const Json& task : group_of(alloc)["Tasks"].items()) {
      const std::string own = task["Lifecycle"]["Hook"].text();
      if ((own.empty() ? "main" : own) == hook) views.push_back(task_view(alloc, task, hook));
    }
  }
  return views;
}

void add_network(AllocView& view, const Json& shared) {
  std::vector<std::string> static_labels;
  for (const Json& network : shared["Networks"].items()) {
    view.network_mode = network["Mode"].text();
    for (const Json& port : network["ReservedPorts"].items()) {
      static_labels.push_back(port["Label"].text());
    }
  }
  for (const Json& port : shared["Ports"].items()) {
    const std::string label = port["Label"].text();
    view.addresses.push_back({label, std::ranges::count(static_labels, label) == 0,
                              port["HostIP"].text(), port["Value"].count(), port["To"].count()});
  }
}

void add_rescheduling(AllocView& view, const Cluster& cluster, const Alloc& alloc) {
  const std::string follow_up = alloc.raw["FollowupEvalID"].text();
  if (!follow_up.empty() && !alloc.is_replaced()) {
    view.reschedule_at = cluster.find("evaluation/" + http::escape(follow_up))["WaitUntil"].time();
  }
  const Json policy = group_of(alloc)["ReschedulePolicy"];
  if (policy["Unlimited"].flag()) return;
  view.reschedules_allowed = policy["Attempts"].count();
  for (const Json& event : alloc.raw["RescheduleTracker"]["Events"].items()) {
    const model::Duration age = alloc.state.modified_at - event["RescheduleTime"].time_or_epoch();
    if (age.count() < policy["Interval"].number()) ++view.reschedules;
  }
}

UsageView usage_view(const Json& usage) {
  const Json cpu = usage["CpuStats"];
  const Json memory = usage["MemoryStats"];
  const auto measured = [&](const std::string& name) -> std::optional<std::uint64_t> {
    if (std::ranges::count(memory["Measured"].texts(), name) == 0) return std::nullopt;
    return memory[name].number();
  };
  // Under cgroups v2 there is no RSS.
  const std::int64_t rss = memory["RSS"].number();
  return {.cpu_mhz = cpu["TotalTicks"].real(),
          .cpu_percent = cpu["Percent"].real(),
          .system_percent = cpu["SystemMode"].real(),
          .memory_bytes = static_cast<std::uint64_t>(rss > 0 ? rss : memory["Usage"].number()),
          .cache_bytes = measured("Cache"),
          .swap_bytes = measured("Swap")};
}

}  // namespace

AllocLine alloc_line(const Alloc& alloc) {
  return {.id = alloc.state.id,
          .eval_id = alloc.raw["EvalID"].text(),
          .node_id = alloc.raw["NodeID"].text(),
          .node_name = alloc.raw["NodeName"].text(),
          .group = alloc.state.group,
          .job_version = alloc.state.job_version,
          .desired_status = alloc.raw["DesiredStatus"].text(),
          .client_status = alloc.status(),
          .created_at = alloc.state.created_at,
          .modified_at = alloc.state.modified_at};
}

AllocView alloc_view(const Cluster& cluster, const Alloc& alloc) {
  const Json& raw = alloc.raw;
  const Json shared = raw["AllocatedResources"]["Shared"];
  AllocView view{.line = alloc_line(alloc),
                 .name = raw["Name"].text(),
                 .job_id = alloc.state.job_id,
                 .client_description = raw["ClientDescription"].text(),
                 .desired_description = raw["DesiredDescription"].text(),
                 .deployment_id = raw["DeploymentID"].text(),
                 .is_healthy = alloc.state.health.healthy,
                 .is_canary = raw["DeploymentStatus"]["Canary"].flag(),
                 .previous_id = raw["PreviousAllocation"].text(),
                 .next_id = alloc.state.next_id,
                 .disk_mb = shared["DiskMB"].count(),
                 .tasks = task_views(alloc)};
  add_network(view, shared);
  add_rescheduling(view, cluster, alloc);
  for (const Json& change : raw["AllocStates"].items()) {
    view.state_changes.push_back(
        {change["Time"].time_or_epoch(), "ClientStatus", change["Value"].text()});
  }
  return view;
}

void add_news_from_node(AllocView& view, const Cluster& cluster, const Alloc& alloc) {
  const std::string path = "client/" + alloc_path(alloc.state.id);
  const Json measured = cluster.get(path + "/stats")["Tasks"];
  for (TaskView& task : view.tasks) {
    const Json usage = measured[task.name]["ResourceUsage"];
    if (!usage.is_null()) task.usage = usage_view(usage);
  }
  for (const auto& [id, check] : cluster.find(path + "/checks").members()) {
    view.checks.push_back({.id = id,
                           .name = check["Check"].text(),
                           .task = check["Task"].text(),
                           .service = check["Service"].text(),
                           .mode = check["Mode"].text(),
                           .status = check["Status"].text()});
  }
}

}  // namespace cli::remote
