#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "cli/views/views.hpp"
#include "os/host.hpp"

namespace cli {
namespace {

AllocLine alloc_line(const model::Alloc& alloc, const std::string& node_id,
                     const std::string& node_name) {
  return {.id = alloc.id,
          .eval_id = alloc.eval_id,
          .node_id = node_id,
          .node_name = node_name,
          .group = alloc.group,
          .job_version = alloc.job_version,
          .desired_status = std::string(model::name_of(alloc.desired)),
          .client_status = std::string(model::name_of(alloc.client_status())),
          .created_at = alloc.created_at,
          .modified_at = alloc.modified_at};
}

TaskView task_view(const AllocRecord& record, const jobspec::Task& task,
                   const model::TaskState& state) {
  const bool is_waiting = state.ready_by || state.stage == model::Stage::starting;
  TaskView view{.name = task.name,
                .lifecycle = fmt::format("{}{}", name_of(task.lifecycle.hook),
                                         task.lifecycle.sidecar ? " sidecar" : ""),
                .state = std::string(state_name(state)),
                .waiting_for = is_waiting ? state.waiting_for : "",
                .cpu_mhz = task.resources.cores > 0
                               ? static_cast<int>(task.resources.cores * os::cpu_mhz())
                               : task.resources.cpu_mhz,
                .memory_mb = task.resources.memory_mb,
                .started_at = state.started_at,
                .finished_at = state.finished_at,
                .restarts = state.restarts,
                .last_restart = state.last_restart};
  for (const auto& [sequence, event] : record.events) {
    if (event.task != task.name) continue;
    view.events.push_back({event.time, std::string(model::name_of(event.type)), event.message});
  }
  return view;
}

std::vector<TaskView> task_views(const AllocRecord& record) {
  using enum jobspec::Hook;
  std::vector<TaskView> views;
  for (const jobspec::Hook hook : {prestart, main, poststart, poststop}) {
    for (const jobspec::Task& task : record.group().tasks) {
      const model::TaskState* state = record.alloc.find_task(task.name);
      if (task.lifecycle.hook != hook || state == nullptr) continue;
      views.push_back(task_view(record, task, *state));
    }
  }
  return views;
}

std::vector<AddressView> address_views(const model::Network& network) {
  std::vector<AddressView> views;
  views.reserve(network.ports.size());
  for (const model::AssignedPort& port : network.ports) {
    views.push_back({port.label, !port.is_static, port.ip, port.port, port.to});
  }
  return views;
}

void add_rescheduling(AllocView& view, const model::Alloc& alloc,
                      const jobspec::ReschedulePolicy& policy) {
  if (alloc.follow_up && alloc.next_id.empty()) view.reschedule_at = alloc.follow_up->due_wall;
  if (policy.unlimited) return;
  view.reschedules_allowed = policy.attempts;
  view.reschedules = static_cast<int>(
      std::ranges::count_if(alloc.reschedules, [&](const model::RescheduleEvent& event) {
        return alloc.modified_at - event.time < policy.interval;
      }));
}

}  // namespace

const jobspec::Group& AllocRecord::group() const {
  const jobspec::Group* found = version.spec->find_group(alloc.group);
  if (found == nullptr) throw std::logic_error("an allocation's version lacks its group");
  return *found;
}

AllocRecord read_record(store::Store& store, model::Alloc alloc) {
  std::optional<model::JobVersion> version = store.version(alloc.job_id, alloc.job_version);
  if (!version) {
    throw std::runtime_error(store.data_dir().database() + " is damaged: a version is gone");
  }
  std::vector<store::StoredEvent> events = store.events_of(alloc.id);
  return {std::move(alloc), std::move(*version), std::move(events), store.node_id()};
}

AllocView alloc_view(const AllocRecord& record) {
  const model::Alloc& alloc = record.alloc;
  const jobspec::Group& group = record.group();
  AllocView view{.line = alloc_line(alloc, record.node_id, os::host_name()),
                 .name = alloc.name(),
                 .job_id = alloc.job_id,
                 .client_description = std::string(description_of(alloc.client_status())),
                 .desired_description = alloc.desired_description,
                 .deployment_id = alloc.health.deployment_id,
                 .is_healthy = alloc.health.healthy,
                 .is_canary = alloc.health.is_canary,
                 .previous_id = alloc.previous_id,
                 .next_id = alloc.next_id,
                 .network_mode = group.network.mode,
                 .addresses = address_views(alloc.network),
                 .checks = check_views(record),
                 .disk_mb = group.ephemeral_disk.size_mb,
                 .tasks = task_views(record)};
  add_rescheduling(view, alloc, group.reschedule);
  for (const model::AllocStateChange& change : alloc.state_changes) {
    view.state_changes.push_back({change.time, std::string(model::name_of(change.field)),
                                  std::string(model::name_of(change.value))});
  }
  return view;
}

std::vector<CheckView> check_views(const AllocRecord& record) {
  const jobspec::Group& group = record.group();
  std::vector<CheckView> views;
  for (const model::CheckState& state : record.alloc.checks) {
    const jobspec::Task* task = group.find_task(state.task);
    const jobspec::Service& service =
        (task != nullptr ? task->services : group.services).at(state.service);
    const jobspec::Check& check = service.checks.at(state.check);
    views.push_back({.id = state.watch_id,
                     .name = check.name,
                     .group = record.alloc.name(),
                     .task = state.task,
                     .service = service.name,
                     .mode = check.on_update == "ignore" ? "readiness" : "healthiness",
                     .status = std::string(model::name_of(state.status)),
                     .status_code = state.status_code,
                     .time = state.changed_at,
                     .output = state.output});
  }
  return views;
}

std::vector<AllocLine> alloc_lines(const std::vector<model::Alloc>& allocs,
                                   const std::string& node_id) {
  const std::string node_name = os::host_name();
  std::vector<AllocLine> lines;
  lines.reserve(allocs.size());
  for (const model::Alloc& alloc : allocs) lines.push_back(alloc_line(alloc, node_id, node_name));
  return lines;
}

}  // namespace cli
