#include "setup/task_context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "drivers/driver.hpp"
#include "model/ids.hpp"
#include "model/verdict.hpp"
#include "os/files.hpp"
#include "setup/config.hpp"
#include "setup/folders.hpp"
#include "setup/node.hpp"
#include "setup/ports.hpp"
#include "templates/templates.hpp"

namespace setup {
namespace {

constexpr const char* isolated_output_dir = "/runner-output";

// A shell can read no variable with a dash in its name.
std::string shell_name(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string upper_case(std::string name) {
  for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return name;
}

// A shell sets these anew, so the caller's values would be wrong in shell code.
bool is_shell_state(const std::string& name) {
  return name == "PWD" || name == "OLDPWD" || name == "SHLVL" || name == "_";
}

}  // namespace

TaskContext::TaskContext(const Host& host, const model::JobState& job, const model::Alloc& alloc,
                         const jobspec::Task* task)
    : host_(host), job_(job), alloc_(alloc), group_(job.group_of(alloc)), task_(task) {
  if (task != nullptr) {
    is_isolated_ = drivers::driver_named(task->driver).traits().is_isolated;
    has_own_network_ = container_network_of(*task).is_own;
  }
  add_identity();
  add_ports();
  add_meta();
  if (task == nullptr) return;
  add_folders();
  if (task->lifecycle.hook == jobspec::Hook::poststop) add_outcome();
  add_own_variables();
}

void TaskContext::add_identity() {
  const jobspec::Job& spec = job_.spec_of(alloc_);
  environment_ = {
      {"NOMAD_ALLOC_ID", alloc_.id},           {"NOMAD_SHORT_ALLOC_ID", model::short_id(alloc_.id)},
      {"NOMAD_ALLOC_NAME", alloc_.name()},     {"NOMAD_ALLOC_INDEX", std::to_string(alloc_.index)},
      {"NOMAD_GROUP_NAME", alloc_.group},      {"NOMAD_JOB_ID", spec.id},
      {"NOMAD_JOB_NAME", spec.name},           {"NOMAD_NAMESPACE", spec.name_space},
      {"NOMAD_REGION", spec.region},           {"NOMAD_DC", datacenter},
      {"RUNNER_JOB_DIR", job_.options.job_dir}};
  if (!spec.parent_id.empty()) environment_["NOMAD_JOB_PARENT_ID"] = spec.parent_id;
  if (task_ == nullptr) return;
  const jobspec::Resources& resources = task_->resources;
  environment_["NOMAD_TASK_NAME"] = task_->name;
  environment_["NOMAD_CPU_LIMIT"] = std::to_string(resources.cpu_mhz);
  environment_["NOMAD_MEMORY_LIMIT"] = std::to_string(resources.memory_mb);
  if (resources.memory_max_mb > 0) {
    environment_["NOMAD_MEMORY_MAX_LIMIT"] = std::to_string(resources.memory_max_mb);
  }
  if (resources.cores > 0) {
    environment_["NOMAD_CPU_CORES"] =
        resources.cores == 1 ? "0" : fmt::format("0-{}", resources.cores - 1);
  }
}

void TaskContext::add_folders() {
  const std::string own = is_isolated_ ? "" : task_folder();
  const std::string above = is_isolated_ ? "" : host_.data_dir.alloc_folder(alloc_.id);
  environment_["NOMAD_ALLOC_DIR"] = above + "/alloc";
  environment_["NOMAD_TASK_DIR"] = own + "/local";
  environment_["NOMAD_SECRETS_DIR"] = own + "/secrets";
  if (job_.options.output_dir.empty()) return;
  environment_["RUNNER_OUTPUT_DIR"] = is_isolated_ ? isolated_output_dir : job_.options.output_dir;
}

void TaskContext::add_meta() {
  jobspec::StringMap meta = task_ != nullptr ? task_->meta : jobspec::StringMap();
  meta.insert(group_.meta.begin(), group_.meta.end());
  meta.insert(job_.spec_of(alloc_).meta.begin(), job_.spec_of(alloc_).meta.end());
  for (const auto& [key, written] : meta) {
    // A dispatcher's meta is data, so it is not searched for names.
    const std::string value =
        job_.spec_of(alloc_).parent_id.empty() ? interpolate(written) : written;
    environment_["NOMAD_META_" + shell_name(key)] = value;
    environment_.emplace("NOMAD_META_" + upper_case(shell_name(key)), value);
  }
}

void TaskContext::add_ports() {
  if (alloc_.network.ports.empty()) return;
  const ContainerNetwork network =
      has_own_network_ ? container_network_of(*task_) : ContainerNetwork();
  for (const model::AssignedPort& port : alloc_.network.ports) {
    // A host task has no network of its own in which to listen on `to`.
    const std::string to_bind =
        std::to_string(network.is_own ? port_inside(network, port) : port.port);
    const std::string ip = reachable_ip(port.ip);
    const std::string label = shell_name(port.label);
    environment_["NOMAD_PORT_" + label] = to_bind;
    environment_["NOMAD_ALLOC_PORT_" + label] = to_bind;
    environment_["NOMAD_IP_" + label] = ip;
    environment_["NOMAD_ADDR_" + label] = host_and_port(ip, port.port);
    environment_["NOMAD_HOST_IP_" + label] = ip;
    environment_["NOMAD_HOST_PORT_" + label] = std::to_string(port.port);
    environment_["NOMAD_HOST_ADDR_" + label] = host_and_port(ip, port.port);
  }
}

void TaskContext::add_outcome() {
  const model::Outcome outcome = alloc_.wind_down.value_or(model::WindDown{}).outcome;
  // One poststop task's failure is not what ended the others.
  const jobspec::Task* blamed = alloc_.cause ? group_.find_task(alloc_.cause->task) : nullptr;
  const bool has_culprit = blamed != nullptr && blamed->lifecycle.hook != jobspec::Hook::poststop;
  std::string exit_code = outcome == model::Outcome::complete ? "0" : "";
  if (has_culprit && alloc_.cause && alloc_.cause->exit_code) {
    exit_code = std::to_string(*alloc_.cause->exit_code);
  } else if (outcome != model::Outcome::complete) {
    exit_code = std::to_string(model::verdict_for({.outcome = outcome}).exit_code);
  }
  environment_["RUNNER_OUTCOME"] = model::name_of(outcome);
  environment_["RUNNER_FAILED_TASK"] = has_culprit ? blamed->name : "";
  environment_["RUNNER_EXIT_CODE"] = exit_code;
  environment_["RUNNER_TASK_STATES"] = environment_["NOMAD_ALLOC_DIR"] + "/" + task_states_file;
}

void TaskContext::add_own_variables() {
  if (const model::TaskState* state = alloc_.find_task(task_->name)) {
    environment_[drivers::run_id_variable] = state->run_id;
  }
  jobspec::StringMap rendered;
  for (const jobspec::Template& block : task_->templates) {
    if (!block.env) continue;
    const auto text = os::read_file_if_exists(host_path(interpolate(block.destination)));
    for (auto& [name, value] : templates::parse_env_file(text.value_or(""))) rendered[name] = value;
  }
  // The `env` block can use what templates have set, and they win over it.
  for (const auto& [name, value] : rendered) environment_[name] = value;
  jobspec::StringMap own;
  for (const auto& [name, value] : task_->env) own[interpolate(name)] = interpolate(value);
  for (const auto& [name, value] : own) {
    if (!rendered.contains(name)) environment_[name] = value;
  }
}

std::optional<std::string> TaskContext::lookup(const std::string& name) const {
  auto found = environment_.find(name);
  if (found == environment_.end() && name.starts_with("NOMAD_"))
    found = environment_.find(shell_name(name));
  if (found != environment_.end()) return found->second;
  if (name == "attr.unique.network.ip-address") {
    return reachable_ip(job_.options.publish_ip.empty() ? "127.0.0.1" : job_.options.publish_ip);
  }
  if (auto attribute = node_attribute(host_, job_.spec_of(alloc_), name)) return attribute;
  if (task_ == nullptr || is_isolated_ || is_shell_state(name)) return std::nullopt;
  const auto inherited = host_.caller_environment.find(name);
  if (inherited == host_.caller_environment.end()) return std::nullopt;
  return inherited->second;
}

std::string TaskContext::interpolate(std::string_view text) const {
  std::string result;
  while (true) {
    const std::size_t close = text.find('}', text.find("${"));
    if (close == std::string_view::npos) return result.append(text);
    // The innermost, so that the name in ${x:-${NOMAD_PORT_http}} is filled in.
    const std::size_t open = text.rfind("${", close);
    const auto value = lookup(std::string(text.substr(open + 2, close - open - 2)));
    result.append(value ? text.substr(0, open) : text.substr(0, close + 1))
        .append(value.value_or(""));
    text.remove_prefix(close + 1);
  }
}

jobspec::Strings TaskContext::interpolate(const jobspec::Strings& texts) const {
  jobspec::Strings results;
  results.reserve(texts.size());
  for (const std::string& text : texts) results.push_back(interpolate(text));
  return results;
}

std::string TaskContext::host_path(const std::string& path) const {
  const std::string alloc_folder = host_.data_dir.alloc_folder(alloc_.id);
  std::string on_host = os::normal_path(task_folder() + "/" + path);
  if (path.starts_with(alloc_folder + "/")) {
    on_host = os::normal_path(path);
  } else if (path == "/alloc" || path.starts_with("/alloc/")) {
    on_host = os::normal_path(alloc_folder + path);
  }
  if (os::is_inside(alloc_folder, on_host)) return on_host;
  throw std::runtime_error(fmt::format("\"{}\" lies outside the allocation's folder", path));
}

std::string TaskContext::reachable_ip(const std::string& host_ip) const {
  std::string ip = dialable_ip(host_ip);
  const bool is_loopback = ip.starts_with("127.") || ip == "::1";
  const std::string& gateway = alloc_.network.container_gateway;
  return has_own_network_ && is_loopback && !gateway.empty() ? gateway : ip;
}

std::string TaskContext::task_folder() const {
  return host_.data_dir.alloc_folder(alloc_.id) + "/" + (task_ != nullptr ? task_->name : "alloc");
}

std::vector<drivers::Mount> TaskContext::mounts() const {
  std::vector<drivers::Mount> mounts;
  for (const jobspec::VolumeMount& mount : task_->volume_mounts) {
    const auto volume = std::ranges::find(group_.volumes, mount.volume, &jobspec::Volume::name);
    if (volume == group_.volumes.end()) {
      throw drivers::Unrecoverable(fmt::format("the group has no volume \"{}\"", mount.volume));
    }
    mounts.push_back({volume_folder(host_.data_dir, job_, alloc_, *volume),
                      interpolate(mount.destination), mount.read_only || volume->read_only,
                      mount.propagation_mode, mount.selinux_label});
  }
  if (is_isolated_ && !job_.options.output_dir.empty()) {
    mounts.push_back({job_.options.output_dir, isolated_output_dir});
  }
  return mounts;
}

drivers::Launch TaskContext::launch() const {
  const bool has_names = task_->config_json.find("${") != std::string::npos;
  const auto fill_in = [this](const std::string& text) { return interpolate(text); };
  drivers::Launch launch{.sandbox = sandbox_of(host_, job_, alloc_),
                         .driver = task_->driver,
                         .task = task_->name,
                         .run_id = alloc_.find_task(task_->name)->run_id,
                         .config_json = has_names ? map_config_strings(task_->config_json, fill_in)
                                                  : task_->config_json,
                         .user = interpolate(task_->user),
                         .environment = environment_,
                         .job_dir = job_.options.job_dir,
                         .mounts = mounts(),
                         .resources = task_->resources};
  launch.environment[drivers::run_id_variable] = launch.run_id;
  return launch;
}

}  // namespace setup
