#include "jobspec/resolve/resolve.hpp"

#include <algorithm>

namespace jobspec {
namespace {

ReschedulePolicy resolve_reschedule(const Settings& reschedule) {
  return {.attempts = reschedule.integer("attempts"),
          .interval = reschedule.duration("interval"),
          .delay = reschedule.duration("delay"),
          .delay_function = reschedule.choice<DelayFunction>("delay_function"),
          .max_delay = reschedule.duration("max_delay"),
          .unlimited = reschedule.boolean("unlimited"),
          .is_default = !reschedule.is_written()};
}

UpdatePolicy resolve_update(const Settings& update) {
  return {.max_parallel = update.is_batch() ? 0 : update.integer("max_parallel"),
          .health_check = update.choice<HealthCheck>("health_check"),
          .min_healthy_time = update.duration("min_healthy_time"),
          .sets_min_healthy_time = update.sets("min_healthy_time"),
          .healthy_deadline = update.duration("healthy_deadline"),
          .progress_deadline = update.duration("progress_deadline"),
          .auto_revert = update.boolean("auto_revert"),
          .auto_promote = update.boolean("auto_promote"),
          .canary = update.is_batch() ? 0 : update.integer("canary")};
}

// Static ports come first, as they do in the stored job.
void add_ports(const Settings& network, std::vector<Port>& ports) {
  const auto added = static_cast<std::ptrdiff_t>(ports.size());
  for (const Settings& port : network.children("port")) {
    ports.push_back({.label = port.text("name"),
                     .static_port = port.integer("static"),
                     .to = port.integer("to")});
  }
  std::stable_partition(ports.begin() + added, ports.end(),
                        [](const Port& port) { return port.static_port > 0; });
}

Network resolve_network(const Settings& group) {
  Network merged;
  for (const Settings& network : networks_of(group)) {
    if (merged.mode == "host") merged.mode = network.text("mode");
    if (merged.hostname.empty()) merged.hostname = network.text("hostname");
    if (const Settings dns = network.child("dns"); merged.dns == Dns{}) {
      merged.dns = {dns.texts("servers"), dns.texts("searches"), dns.texts("options")};
    }
    add_ports(network, merged.ports);
  }
  return merged;
}

std::vector<Volume> resolve_volumes(const Settings& group) {
  std::vector<Volume> volumes;
  for (const Settings& volume : group.children("volume")) {
    volumes.push_back({.name = volume.text("name"),
                       .type = volume.text("type"),
                       .source = volume.text("source"),
                       .read_only = volume.boolean("read_only"),
                       .per_alloc = volume.boolean("per_alloc")});
  }
  std::ranges::sort(volumes, {}, &Volume::name);
  return volumes;
}

std::optional<Duration> resolve_stop_after(const Settings& group) {
  const Settings disconnect = group.child("disconnect");
  if (disconnect.sets("stop_on_client_after")) return disconnect.duration("stop_on_client_after");
  if (group.sets("stop_after_client_disconnect"))
    return group.duration("stop_after_client_disconnect");
  return std::nullopt;
}

Group resolve_group(const Settings& written, const Settings& job) {
  const Settings disk = written.child("ephemeral_disk");
  Group group{
      .name = written.text("name"),
      .count = resolve_count(written),
      .meta = written.map("meta"),
      .network = resolve_network(written),
      .volumes = resolve_volumes(written),
      .ephemeral_disk = {disk.integer("size"), disk.boolean("sticky"), disk.boolean("migrate")},
      .reschedule = resolve_reschedule(written.child("reschedule", &job)),
      .update = resolve_update(written.child("update", &job)),
      .shutdown_delay = written.duration("shutdown_delay"),
      .stop_after_disconnect = resolve_stop_after(written)};
  for (const Settings& service : written.children("service")) {
    group.services.push_back(resolve_service(service, job, group.name, ""));
  }
  for (const Settings& task : written.children("task")) {
    group.tasks.push_back(resolve_task(task, written, job));
  }
  return group;
}

std::optional<Periodic> resolve_periodic(const Settings& periodic) {
  if (!periodic.is_written()) return std::nullopt;
  Strings crons = periodic.texts("crons");
  if (std::string cron = periodic.text("cron"); !cron.empty()) crons.push_back(std::move(cron));
  return Periodic{.crons = std::move(crons),
                  .time_zone = periodic.text("time_zone"),
                  .prohibit_overlap = periodic.boolean("prohibit_overlap"),
                  .enabled = periodic.boolean("enabled")};
}

std::optional<Parameterized> resolve_parameterized(const Settings& parameterized) {
  if (!parameterized.is_written()) return std::nullopt;
  return Parameterized{.payload = parameterized.choice<PayloadRule>("payload"),
                       .meta_required = parameterized.texts("meta_required"),
                       .meta_optional = parameterized.texts("meta_optional")};
}

}  // namespace

int resolve_count(const Settings& group) {
  const Settings scaling = group.child("scaling");
  const int count =
      !group.sets("count") && scaling.sets("min") ? scaling.integer("min") : group.integer("count");
  return group.is_system() ? std::min(count, 1) : count;
}

std::vector<Settings> networks_of(const Settings& group) {
  std::vector<Settings> networks = group.children("network");
  for (const Settings& task : group.children("task")) {
    const std::vector<Settings> own = task.child("resources").children("network");
    networks.insert(networks.end(), own.begin(), own.end());
  }
  return networks;
}

Job resolve(Block block) {
  auto tree = std::make_shared<const Written>(Written{std::move(block)});
  const Settings written = job_settings(tree->job);
  Job job{.id = written.text("id"),
          .name = written.text(written.sets("name") ? "name" : "id"),
          .parent_id = written.text("ParentID"),
          .type = written.choice<JobType>("type"),
          .priority = written.integer("priority"),
          .region = written.text("region"),
          .name_space = written.text("namespace"),
          .node_pool = written.text("node_pool"),
          .datacenters = written.texts("datacenters"),
          .meta = written.map("meta"),
          .periodic = resolve_periodic(written.child("periodic")),
          .parameterized = resolve_parameterized(written.child("parameterized")),
          .written = std::move(tree)};
  for (const Settings& group : written.children("group")) {
    job.groups.push_back(resolve_group(group, written));
  }
  return job;
}

}  // namespace jobspec
