#include "cli/screens/alloc_screens.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/support/text.hpp"
#include "setup/ports.hpp"

namespace cli {
namespace {

constexpr std::size_t recent_events = 10;

std::string format_megabytes(int megabytes) {
  return format_bytes(static_cast<std::uint64_t>(megabytes) << 20);
}

std::string owner_of(const CheckView& check) { return check.task.empty() ? "(group)" : check.task; }

void add_deployment(Pairs& pairs, const AllocView& alloc, const ScreenStyle& style) {
  if (alloc.deployment_id.empty()) return;
  pairs.emplace_back("Deployment ID", style.id(alloc.deployment_id));
  const char* health = alloc.is_healthy == true ? "healthy" : "unhealthy";
  pairs.emplace_back("Deployment Health", alloc.is_healthy ? health : "unset");
  if (alloc.is_canary) pairs.emplace_back("Canary", "true");
}

void add_succession(Pairs& pairs, const AllocView& alloc, const ScreenStyle& style) {
  if (alloc.reschedules > 0 && alloc.reschedules_allowed > 0) {
    pairs.emplace_back("Reschedule Attempts",
                       fmt::format("{}/{}", alloc.reschedules, alloc.reschedules_allowed));
  }
  if (!alloc.previous_id.empty()) {
    pairs.emplace_back("Previous Alloc ID", style.id(alloc.previous_id));
  }
  if (!alloc.next_id.empty()) pairs.emplace_back("Replacement Alloc ID", style.id(alloc.next_id));
  if (alloc.reschedule_at) {
    pairs.emplace_back("Reschedule Eligibility", style.when(*alloc.reschedule_at));
  }
}

std::string alloc_heading(const AllocView& alloc, const ScreenStyle& style) {
  const AllocLine& line = alloc.line;
  Pairs pairs{{"ID", line.id},
              {"Eval ID", style.id(line.eval_id)},
              {"Name", alloc.name},
              {"Node ID", style.id(line.node_id)},
              {"Node Name", line.node_name},
              {"Job ID", alloc.job_id},
              {"Job Version", std::to_string(line.job_version)},
              {"Client Status", line.client_status},
              {"Client Description", alloc.client_description},
              {"Desired Status", line.desired_status},
              {"Desired Description", alloc.desired_description},
              {"Created", style.when(line.created_at)},
              {"Modified", style.when(line.modified_at)}};
  add_deployment(pairs, alloc, style);
  add_succession(pairs, alloc, style);
  return format_pairs(pairs);
}

std::string state_changes_section(const std::vector<StateChangeView>& changes) {
  std::vector<Row> rows{{"Time", "Field", "Value"}};
  for (const StateChangeView& change : changes) {
    rows.push_back({format_time(change.time), change.field, change.value});
  }
  return format_section("Allocation States:", rows);
}

std::string addresses_section(const AllocView& alloc) {
  std::vector<Row> rows{{"Label", "Dynamic", "Address"}};
  for (const AddressView& address : alloc.addresses) {
    rows.push_back({"*" + address.label, address.is_dynamic ? "yes" : "no",
                    setup::host_and_port(address.ip, address.port) +
                        (address.to > 0 ? fmt::format(" -> {}", address.to) : "")});
  }
  const bool is_host = alloc.network_mode.empty() || alloc.network_mode == "host";
  const std::string mode = is_host ? "" : fmt::format(" (mode = \"{}\")", alloc.network_mode);
  return format_section(fmt::format("Allocation Addresses{}:", mode), rows);
}

std::string checks_section(const std::vector<CheckView>& checks) {
  std::vector<Row> rows{{"Service", "Task", "Name", "Mode", "Status"}};
  for (const CheckView& check : checks) {
    rows.push_back({check.service, owner_of(check), check.name, check.mode, check.status});
  }
  return format_section("Nomad Service Checks:", rows);
}

std::string resources_table(const TaskView& task, int disk_mb) {
  std::string cpu = fmt::format("{} MHz", task.cpu_mhz);
  std::string memory = format_megabytes(task.memory_mb);
  if (task.usage) {
    cpu = fmt::format("{}/{}", static_cast<long long>(task.usage->cpu_mhz), cpu);
    memory = fmt::format("{}/{}", format_bytes(task.usage->memory_bytes), memory);
  }
  return format_table(
      {{"CPU", "Memory", "Disk", "Addresses"}, {cpu, memory, format_megabytes(disk_mb), ""}});
}

std::string stats_sections(const UsageView& usage) {
  std::vector<Row> memory{{"RSS"}, {format_bytes(usage.memory_bytes)}};
  for (const auto& [name, bytes] :
       {std::pair("Cache", usage.cache_bytes), std::pair("Swap", usage.swap_bytes)}) {
    if (!bytes) continue;
    memory[0].emplace_back(name);
    memory[1].push_back(format_bytes(*bytes));
  }
  const auto percent = [](double value) { return fmt::format("{:.2f}%", std::max(value, 0.0)); };
  return format_section("Memory Stats", memory) +
         format_section("CPU Stats", {{"Percent", "System Mode", "User Mode"},
                                      {percent(usage.cpu_percent), percent(usage.system_percent),
                                       percent(usage.cpu_percent - usage.system_percent)}});
}

std::string task_history(const TaskView& task) {
  Pairs pairs{{"Started At", format_time(task.started_at)},
              {"Finished At", format_time(task.finished_at)},
              {"Total Restarts", std::to_string(task.restarts)},
              {"Last Restart", format_time(task.last_restart)}};
  if (!task.waiting_for.empty()) pairs.emplace_back("Waiting For", task.waiting_for);
  return "\nTask Events:\n" + format_pairs(pairs);
}

std::string events_section(const std::vector<EventLine>& events, const ScreenStyle& style) {
  std::vector<Row> rows{{"Time", "Type", "Description"}};
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    if (!style.verbose && rows.size() > recent_events) break;
    rows.push_back({format_time(event->time), event->type,
                    event->description.empty() ? "<none>" : event->description});
  }
  return format_section("Recent Events:", rows);
}

std::string task_title(const TaskView& task) {
  const std::string lifecycle = task.lifecycle == "main" ? "" : " (" + task.lifecycle + ")";
  return jobspec::printable(
      fmt::format(R"(Task "{}"{} is "{}")", task.name, lifecycle, task.state));
}

}  // namespace

std::string alloc_screen(const AllocView& alloc, const ScreenStyle& style, Stats stats) {
  std::string text = alloc_heading(alloc, style) + state_changes_section(alloc.state_changes) +
                     addresses_section(alloc) + checks_section(alloc.checks);
  for (const TaskView& task : alloc.tasks) {
    text += "\n" + task_title(task) + "\nTask Resources\n" + resources_table(task, alloc.disk_mb);
    if (stats == Stats::show && task.usage && task.state == "running") {
      text += stats_sections(*task.usage);
    }
    text += task_history(task) + events_section(task.events, style);
  }
  return text;
}

std::string short_alloc_screen(const AllocView& alloc, const ScreenStyle& style) {
  std::vector<Row> rows{{"Name", "State", "Last Event", "Time", "Lifecycle"}};
  for (const TaskView& task : alloc.tasks) {
    const bool has_events = !task.events.empty();
    rows.push_back({task.name, task.state, has_events ? task.events.back().type : "<none>",
                    has_events ? format_time(task.events.back().time) : "N/A", task.lifecycle});
  }
  return format_pairs({{"ID", alloc.line.id},
                       {"Name", alloc.name},
                       {"Created", style.when(alloc.line.created_at)},
                       {"Modified", style.when(alloc.line.modified_at)}}) +
         format_section("Tasks", rows);
}

std::string checks_screen(const std::vector<CheckView>& checks) {
  std::string text = fmt::format("Status of {} Nomad Service Checks\n", checks.size());
  for (const CheckView& check : checks) {
    Pairs pairs{{"ID", check.id},          {"Name", check.name},       {"Group", check.group},
                {"Task", owner_of(check)}, {"Service", check.service}, {"Status", check.status}};
    if (check.status_code != 0) pairs.emplace_back("StatusCode", std::to_string(check.status_code));
    pairs.emplace_back("Mode", check.mode);
    pairs.emplace_back("Timestamp", format_time(check.time));
    pairs.emplace_back("Output", jobspec::trim(check.output));
    text += "\n" + format_pairs(pairs, "  =  ");
  }
  return text;
}

}  // namespace cli
