#include "setup/services.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "jobspec/support/text.hpp"
#include "setup/container_address.hpp"
#include "setup/ports.hpp"

namespace setup {
namespace {

void check_address(const TaskContext& context, const jobspec::Group& group,
                   const model::Alloc& alloc, const std::string& what, const std::string& mode,
                   const std::string& written_port) {
  if (mode.starts_with("alloc") && group.network.mode == "host") {
    throw std::runtime_error(fmt::format(
        "{} has address_mode \"{}\", but in the host's network an allocation has no address", what,
        mode));
  }
  const std::string port = context.interpolate(written_port);
  if (port.empty() || find_port(alloc.network, port) != nullptr || jobspec::parse_integer(port))
    return;
  throw std::runtime_error(fmt::format("{} names port \"{}\", which the group lacks", what, port));
}

model::ServiceInstance instance_of(const TaskContext& context, const model::JobState& job,
                                   const model::Alloc& alloc, const jobspec::Task* task,
                                   const jobspec::Service& service) {
  const bool is_canary = alloc.health.is_canary;
  const std::string label = context.interpolate(service.port);
  const model::AssignedPort* port = find_port(alloc.network, label);
  model::ServiceInstance instance{
      .name = context.interpolate(service.name),
      .job_id = job.id,
      .alloc_id = alloc.id,
      .name_space = job.spec_of(alloc).name_space,
      .scope = scope_of(job),
      .address = port != nullptr ? dialable_ip(port->ip) : "127.0.0.1",
      .port = port != nullptr ? port->port
                              : static_cast<int>(jobspec::parse_integer(label).value_or(0)),
      .tags = context.interpolate(is_canary && !service.canary_tags.empty() ? service.canary_tags
                                                                            : service.tags)};
  const std::optional<ContainerAddress> inside =
      container_address(job.group_of(alloc), alloc, task, label, service.address_mode);
  if (inside && !inside->ip.empty()) {
    instance.address = inside->ip;
    instance.port = inside->port;
  }
  const std::string address = context.interpolate(service.address);
  if (!address.empty() && address != context.reachable_ip(instance.address))
    instance.address = address;
  for (const auto& [key, value] :
       is_canary && !service.canary_meta.empty() ? service.canary_meta : service.meta) {
    instance.meta[context.interpolate(key)] = context.interpolate(value);
  }
  instance.is_on_this_host = instance.address.starts_with("127.") || instance.address == "::1";
  return instance;
}

}  // namespace

void check_service_addresses(const Host& host, const model::JobState& job,
                             const model::Alloc& alloc) {
  const jobspec::Group& group = job.group_of(alloc);
  const auto check_all = [&](const std::vector<jobspec::Service>& services,
                             const jobspec::Task* task) {
    if (services.empty()) return;
    const TaskContext context(host, job, alloc, task);
    for (const jobspec::Service& service : services) {
      const std::string what = fmt::format("service \"{}\"", context.interpolate(service.name));
      check_address(context, group, alloc, what, service.address_mode, service.port);
      for (const jobspec::Check& check : service.checks) {
        check_address(context, group, alloc, "a check of " + what, check.address_mode, check.port);
      }
    }
  };
  check_all(group.services, nullptr);
  for (const jobspec::Task& task : group.tasks) check_all(task.services, &task);
}

std::vector<model::ServiceInstance> instances_of(const Host& host, const model::JobState& job,
                                                 const model::Alloc& alloc,
                                                 const jobspec::Task* task) {
  const TaskContext context(host, job, alloc, task);
  const auto& services = task != nullptr ? task->services : job.group_of(alloc).services;
  const std::string owner = task != nullptr ? task->name : "";
  std::vector<model::ServiceInstance> instances;
  for (int index = 0; index < std::ssize(services); ++index) {
    model::ServiceInstance instance = instance_of(context, job, alloc, task, services[index]);
    instance.id = fmt::format("_nomad-task-{}-{}-{}-{}", alloc.id,
                              task != nullptr ? owner : "group-" + alloc.group, instance.name,
                              services[index].port);
    if (std::ranges::count(instances, instance.id, &model::ServiceInstance::id) > 0) {
      instance.id += fmt::format("-{}", index);
    }
    instance.is_passing = std::ranges::none_of(alloc.checks, [&](const model::CheckState& check) {
      return check.task == owner && check.service == index &&
             check.status != model::CheckStatus::success;
    });
    instances.push_back(std::move(instance));
  }
  return instances;
}

std::string scope_of(const model::JobState& job) { return job.options.ci ? job.id : ""; }

}  // namespace setup
