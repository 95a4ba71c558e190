#include <algorithm>

#include "setup/ports.hpp"
#include "setup/task_context.hpp"

namespace setup {
namespace {

bool has_several_containers(const jobspec::Job& job) {
  long containers = 0;
  for (const jobspec::Group& group : job.groups) {
    containers += group.count * std::ranges::count(group.tasks, "docker", &jobspec::Task::driver);
  }
  return containers > 1;
}

// A port stays on loopback alone unless another container may have a reason to dial it.
jobspec::Strings shared_ports(const jobspec::Job& job, const jobspec::Group& group,
                              const model::Network& network) {
  if (network.ports.empty()) return {};
  jobspec::Strings labels;
  const auto add_ports_of = [&](const std::vector<jobspec::Service>& services) {
    for (const jobspec::Service& service : services) {
      if (const auto* port = find_port(network, service.port)) labels.push_back(port->label);
    }
  };
  if (has_several_containers(job)) {
    for (const model::AssignedPort& port : network.ports) labels.push_back(port.label);
    return labels;
  }
  add_ports_of(group.services);
  for (const jobspec::Task& task : group.tasks) add_ports_of(task.services);
  return labels;
}

}  // namespace

drivers::Sandbox sandbox_of(const Host& host, const model::JobState& job,
                            const model::Alloc& alloc) {
  const jobspec::Group& group = job.group_of(alloc);
  drivers::Sandbox sandbox{.node_id = host.node_id,
                           .job_id = job.id,
                           .alloc_id = alloc.id,
                           .folder = host.data_dir.alloc_folder(alloc.id),
                           .network_mode = group.network.mode,
                           .dns = group.network.dns,
                           .network = alloc.network,
                           .shared_ports = shared_ports(job.spec_of(alloc), group, alloc.network),
                           .caller_environment = host.caller_environment};
  if (group.network.hostname.empty() && group.network.dns == jobspec::Dns()) return sandbox;
  const TaskContext context(host, job, alloc, nullptr);
  sandbox.hostname = context.interpolate(group.network.hostname);
  sandbox.dns = {context.interpolate(sandbox.dns.servers),
                 context.interpolate(sandbox.dns.searches),
                 context.interpolate(sandbox.dns.options)};
  return sandbox;
}

}  // namespace setup
