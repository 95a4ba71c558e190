#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/screens/json.hpp"
#include "cli/views/json.hpp"
#include "cli/views/json_parts.hpp"
#include "os/host.hpp"

namespace cli {
namespace {

using nlohmann::json;

json task_states(const model::Alloc& alloc, const std::vector<store::StoredEvent>& events) {
  json states = json::object();
  for (const model::TaskState& task : alloc.tasks) {
    json& state = states[task.name];
    state["State"] = state_name(task);
    state["Failed"] = task.failed;
    state["Restarts"] = task.restarts;
    state["StartedAt"] = time_or_null(task.started_at);
    state["FinishedAt"] = time_or_null(task.finished_at);
    state["LastRestart"] = time_or_null(task.last_restart);
    state["Events"] = json::array();
  }
  for (const auto& [sequence, event] : events) {
    if (states.contains(event.task)) states[event.task]["Events"].push_back(event_json(event));
  }
  return states;
}

json deployment_status(const model::Health& health) {
  if (!health.healthy && !health.is_canary) return nullptr;
  return {{"Canary", health.is_canary},
          {"Healthy", health.healthy ? json(*health.healthy) : json()},
          {"Timestamp", time_or_null(health.decided_at)}};
}

json reschedule_tracker(const model::Alloc& alloc) {
  if (alloc.reschedules.empty()) return nullptr;
  return {{"Events", list_of(alloc.reschedules, [](const model::RescheduleEvent& event) {
             return json{{"PrevAllocID", event.previous_alloc_id},
                         {"RescheduleTime", nanoseconds_of(event.time)},
                         {"Delay", event.delay.count()}};
           })}};
}

json alloc_states(const model::Alloc& alloc) {
  return list_of(alloc.state_changes, [](const model::AllocStateChange& change) {
    return json{{"Field", model::name_of(change.field)},
                {"Value", model::name_of(change.value)},
                {"Time", format_exact_time(change.time)}};
  });
}

json alloc_stub(const model::Alloc& alloc, const jobspec::Job& job,
                const std::vector<store::StoredEvent>& events, const std::string& node_id) {
  json stub;
  stub["ID"] = alloc.id;
  stub["EvalID"] = alloc.eval_id;
  stub["Name"] = alloc.name();
  stub["Namespace"] = job.name_space;
  stub["NodeID"] = node_id;
  stub["NodeName"] = os::host_name();
  stub["JobID"] = alloc.job_id;
  stub["JobType"] = name_of(job.type);
  stub["JobVersion"] = alloc.job_version;
  stub["TaskGroup"] = alloc.group;
  stub["ClientStatus"] = model::name_of(alloc.client_status());
  stub["ClientDescription"] = description_of(alloc.client_status());
  stub["DesiredStatus"] = model::name_of(alloc.desired);
  stub["DesiredDescription"] = alloc.desired_description;
  stub["CreateTime"] = nanoseconds_of(alloc.created_at);
  stub["ModifyTime"] = nanoseconds_of(alloc.modified_at);
  stub["DeploymentID"] = alloc.health.deployment_id;
  stub["DeploymentStatus"] = deployment_status(alloc.health);
  stub["FollowupEvalID"] = alloc.follow_up ? alloc.follow_up->eval_id : "";
  stub["PreviousAllocation"] = alloc.previous_id;
  stub["NextAllocation"] = alloc.next_id;
  stub["RescheduleTracker"] = reschedule_tracker(alloc);
  stub["AllocStates"] = alloc_states(alloc);
  stub["TaskStates"] = task_states(alloc, events);
  return stub;
}

json networks_of(const AllocView& alloc) {
  if (alloc.addresses.empty()) return nullptr;
  json network = {{"IP", alloc.addresses.front().ip},
                  {"Mode", alloc.network_mode},
                  {"DynamicPorts", nullptr},
                  {"ReservedPorts", nullptr}};
  for (const AddressView& port : alloc.addresses) {
    network[port.is_dynamic ? "DynamicPorts" : "ReservedPorts"].push_back(
        {{"Label", port.label}, {"To", port.to}, {"Value", port.port}});
  }
  return json::array({network});
}

json allocated_resources(const AllocView& alloc) {
  json resources;
  json& shared = resources["Shared"];
  shared["DiskMB"] = alloc.disk_mb;
  shared["Networks"] = networks_of(alloc);
  shared["Ports"] = list_of(alloc.addresses, [](const AddressView& port) {
    return json{{"HostIP", port.ip}, {"Label", port.label}, {"To", port.to}, {"Value", port.port}};
  });
  for (const TaskView& task : alloc.tasks) {
    resources["Tasks"][task.name]["Cpu"]["CpuShares"] = task.cpu_mhz;
    resources["Tasks"][task.name]["Memory"]["MemoryMB"] = task.memory_mb;
  }
  return resources;
}

json resource_usage(const UsageView& usage) {
  json fields;
  fields["CpuStats"] = {{"Percent", usage.cpu_percent},
                        {"SystemMode", usage.system_percent},
                        {"UserMode", std::max(usage.cpu_percent - usage.system_percent, 0.0)},
                        {"TotalTicks", usage.cpu_mhz}};
  fields["MemoryStats"]["RSS"] = usage.memory_bytes;
  if (usage.cache_bytes) fields["MemoryStats"]["Cache"] = *usage.cache_bytes;
  if (usage.swap_bytes) fields["MemoryStats"]["Swap"] = *usage.swap_bytes;
  return fields;
}

}  // namespace

json alloc_stubs(store::Store& store, const std::vector<model::Alloc>& allocs) {
  const std::string node_id = store.node_id();
  std::optional<model::JobVersion> version;
  return list_of(allocs, [&](const model::Alloc& alloc) {
    if (version && version->number == alloc.job_version) {
      return alloc_stub(alloc, *version->spec, store.events_of(alloc.id), node_id);
    }
    const AllocRecord record = read_record(store, alloc);
    version = record.version;
    return alloc_stub(alloc, *version->spec, record.events, node_id);
  });
}

std::string alloc_json(const AllocRecord& record, const AllocView& view) {
  json alloc = alloc_stub(record.alloc, *record.version.spec, record.events, record.node_id);
  alloc["Job"] = version_object(record.version);
  alloc["AllocatedResources"] = allocated_resources(view);
  alloc["Resources"] = {{"DiskMB", view.disk_mb}, {"Networks", networks_of(view)}};
  for (const TaskView& task : view.tasks) {
    if (task.usage) alloc["TaskStates"][task.name]["ResourceUsage"] = resource_usage(*task.usage);
  }
  return format_json(alloc);
}

std::string alloc_list_json(store::Store& store, const std::vector<model::Alloc>& allocs) {
  return format_json(alloc_stubs(store, allocs));
}

std::string task_states_json(store::Store& store, const model::Alloc& alloc) {
  return format_json(task_states(alloc, store.events_of(alloc.id)));
}

}  // namespace cli
