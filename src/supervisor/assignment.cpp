#include "supervisor/assignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "jobspec/support/text.hpp"
#include "lifecycle/lifecycle.hpp"
#include "setup/config.hpp"
#include "setup/container_address.hpp"
#include "setup/ports.hpp"
#include "store/job_files.hpp"

namespace supervisor {
namespace {

using namespace std::chrono_literals;

// The longest that one readiness probe may take. A command can have real work to do.
constexpr model::Duration network_probe_timeout = 2s;

// The container behind a published port, if there is one.
void find_container(const Assignment& assignment, const model::AssignedPort& port,
                    health::Endpoint& endpoint) {
  const jobspec::Group& group = assignment.group();
  const bool is_shared = group.network.mode == "bridge";
  for (const jobspec::Task& task : group.tasks) {
    const setup::ContainerNetwork network = setup::container_network_of(task);
    const bool publishes = std::ranges::count(network.published, port.label) > 0;
    if (!network.is_own || !(publishes || is_shared)) continue;
    endpoint.is_published = true;
    endpoint.container_port = setup::port_inside(network, port);
    const std::string& process = assignment.alloc().find_task(task.name)->handle.process;
    if (!process.empty()) endpoint.container_process = process;
  }
}

// What a probe is aimed at, as the jobspec has it.
struct Target {
  const jobspec::Task* task = nullptr;
  std::string port;  // A label or a number.
  std::string address_mode;
  std::string address;  // It counts only for a port that is not one of the group's.
};

health::Endpoint unlisted_endpoint(const Target& target) {
  const std::optional<long long> number = jobspec::parse_integer(target.port);
  if (!number) throw std::runtime_error(fmt::format("the group has no port \"{}\"", target.port));
  return {.host = target.address.empty() ? "127.0.0.1" : target.address,
          .port = static_cast<int>(*number)};
}

health::Endpoint endpoint_of(const Assignment& assignment, const Target& target) {
  const model::AssignedPort* port = setup::find_port(assignment.alloc().network, target.port);
  const std::optional<setup::ContainerAddress> inside = setup::container_address(
      assignment.group(), assignment.alloc(), target.task, target.port, target.address_mode);
  if (inside && target.address.empty()) {
    if (!inside->ip.empty()) return {.host = inside->ip, .port = inside->port};
    if (port == nullptr) {
      throw std::runtime_error(fmt::format(
          "port {} is not published, and its container has no address that this host can see",
          target.port));
    }
  }
  if (port == nullptr) return unlisted_endpoint(target);
  health::Endpoint endpoint{.host = setup::dialable_ip(port->ip), .port = port->port};
  find_container(assignment, *port, endpoint);
  return endpoint;
}

http::Request request_to(const health::Endpoint& endpoint, const std::string& protocol,
                         const std::string& path, model::Duration timeout) {
  return {.url = fmt::format("{}://{}{}{}", protocol.empty() ? "http" : protocol,
                             setup::host_and_port(endpoint.host, endpoint.port),
                             path.starts_with('/') ? "" : "/", path),
          .timeout = std::chrono::ceil<std::chrono::milliseconds>(timeout)};
}

health::Probe http_check(const setup::TaskContext& context, const health::Endpoint& endpoint,
                         const jobspec::Check& check) {
  http::Request request =
      request_to(endpoint, check.protocol, context.interpolate(check.path), check.timeout);
  if (!check.method.empty()) request.method = check.method;
  request.body = context.interpolate(check.body);
  request.follow_redirects = true;
  request.tls = {.insecure = check.tls_skip_verify,
                 .server_name = context.interpolate(check.tls_server_name)};
  for (const auto& [name, values] : check.headers) {
    for (const std::string& value : values)
      request.headers.push_back({name, context.interpolate(value)});
  }
  return [request] { return health::probe_http(request); };
}

}  // namespace

Assignment::Assignment(const Subject& subject) : host{store::DataDir(subject.data_dir)} {
  std::optional<store::Store> store = store::Store::open_for_reading(host.data_dir);
  std::optional<model::Alloc> stored = store ? store->alloc(subject.alloc_id) : std::nullopt;
  auto version =
      store && stored ? store->version(stored->job_id, stored->job_version) : std::nullopt;
  if (!store || !stored || !version) throw std::runtime_error("the allocation is no longer stored");
  host.node_id = store->node_id();
  host.caller_environment = store::read_caller_environment(host.data_dir, stored->job_id);
  job.id = stored->job_id;
  job.version = stored->job_version;
  job.options = subject.options;
  job.versions.emplace(job.version, std::move(*version));
  job.allocs.push_back(std::move(*stored));
}

const jobspec::Task& Assignment::task(const std::string& name) const {
  const jobspec::Task* found = group().find_task(name);
  if (found == nullptr) throw std::runtime_error(fmt::format("the group has no task \"{}\"", name));
  return *found;
}

setup::TaskContext Assignment::context(const jobspec::Task* task) const {
  return {host, job, alloc(), task};
}

health::Probe Assignment::command_probe(const jobspec::Task& task, const jobspec::Strings& command,
                                        model::Duration timeout) const {
  const model::TaskState& state = *alloc().find_task(task.name);
  if (state.stage != model::Stage::running) {
    return [why = fmt::format("task \"{}\" is not running", task.name)] {
      return model::CheckResult{model::CheckStatus::failure, 0, why};
    };
  }
  const setup::TaskContext own = context(&task);
  return [launch = own.launch(), run = state.handle, words = own.interpolate(command), timeout] {
    return health::probe_command(launch, run, words, timeout);
  };
}

health::Probe readiness_probe(const Assignment& assignment, const jobspec::Task& task) {
  const jobspec::Ready ready = task.ready.value_or(jobspec::Ready{});
  if (!ready.command.empty()) return assignment.command_probe(task, ready.command, ready.timeout);
  const setup::TaskContext context = assignment.context(&task);
  const health::Endpoint endpoint =
      endpoint_of(assignment, {.task = &task, .port = context.interpolate(ready.port)});
  if (ready.path.empty())
    return [endpoint] { return health::probe_tcp(endpoint, network_probe_timeout); };
  return [request = request_to(endpoint, "", context.interpolate(ready.path),
                               5 * network_probe_timeout)] { return health::probe_http(request); };
}

health::Probe check_probe(const Assignment& assignment, const model::CheckState& state) {
  const jobspec::Service& service = lifecycle::service_of(assignment.group(), state);
  const jobspec::Check& check = service.checks.at(state.check);
  if (check.type == jobspec::CheckType::script) {
    jobspec::Strings command = check.args;
    command.insert(command.begin(), check.command);
    const std::string& task = state.task.empty() ? check.task : state.task;
    return assignment.command_probe(assignment.task(task), command, check.timeout);
  }
  const jobspec::Task* task = assignment.group().find_task(state.task);
  const setup::TaskContext context = assignment.context(task);
  const health::Endpoint endpoint =
      endpoint_of(assignment, {task, context.interpolate(check.port), check.address_mode,
                               context.interpolate(service.address)});
  if (check.type == jobspec::CheckType::http) return http_check(context, endpoint, check);
  return [endpoint, timeout = check.timeout] { return health::probe_tcp(endpoint, timeout); };
}

}  // namespace supervisor
