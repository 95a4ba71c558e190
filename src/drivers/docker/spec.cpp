#include "drivers/docker/spec.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/docker/container.hpp"
#include "drivers/docker/image_name.hpp"
#include "drivers/docker/mounts.hpp"
#include "drivers/docker/network.hpp"
#include "drivers/driver.hpp"
#include "drivers/limits.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/host.hpp"

namespace drivers::docker {
namespace {

struct PlainKey {
  const char* in_config;
  const char* in_request;
};

// The keys whose values the engine takes as they are.
constexpr PlainKey plain_keys[] = {
    {"/entrypoint", "/Entrypoint"},
    {"/work_dir", "/WorkingDir"},
    {"/tty", "/Tty"},
    {"/interactive", "/OpenStdin"},
    {"/hostname", "/Hostname"},
    {"/labels", "/Labels"},
    {"/mac_address", "/MacAddress"},
    {"/init", "/HostConfig/Init"},
    {"/volume_driver", "/HostConfig/VolumeDriver"},
    {"/readonly_rootfs", "/HostConfig/ReadonlyRootfs"},
    {"/storage_opt", "/HostConfig/StorageOpt"},
    {"/privileged", "/HostConfig/Privileged"},
    {"/cap_add", "/HostConfig/CapAdd"},
    {"/cap_drop", "/HostConfig/CapDrop"},
    {"/group_add", "/HostConfig/GroupAdd"},
    {"/pid_mode", "/HostConfig/PidMode"},
    {"/ipc_mode", "/HostConfig/IpcMode"},
    {"/uts_mode", "/HostConfig/UTSMode"},
    {"/userns_mode", "/HostConfig/UsernsMode"},
    {"/cgroupns", "/HostConfig/CgroupnsMode"},
    {"/runtime", "/HostConfig/Runtime"},
    {"/sysctl", "/HostConfig/Sysctls"},
    {"/shm_size", "/HostConfig/ShmSize"},
    {"/pids_limit", "/HostConfig/PidsLimit"},
    {"/oom_score_adj", "/HostConfig/OomScoreAdj"},
    {"/cpuset_cpus", "/HostConfig/CpusetCpus"},
    {"/cpu_cfs_period", "/HostConfig/CpuPeriod"},
};

void add_command(Json& spec, const Json& config) {
  jobspec::Strings command = texts_at(config, "/args");
  if (const std::string program = text_at(config, "/command"); !program.empty()) {
    command.insert(command.begin(), program);
  }
  if (!command.empty()) spec["Cmd"] = command;
}

void add_limits(Json& host, const Launch& launch, const Json& config) {
  jobspec::Resources resources = launch.resources;
  if (const auto hard_mb = number_at(config, "/memory_hard_limit"); hard_mb && *hard_mb > 0) {
    const auto most = std::min<std::int64_t>(*hard_mb, std::numeric_limits<int>::max());
    resources.memory_max_mb = std::max(resources.memory_max_mb, static_cast<int>(most));
  }
  os::Limits limits = limits_for(resources);
  if (flag_at(config, "/cpu_hard_limit") && limits.cores == 0) {
    limits.cores = resources.cpu_mhz / os::cpu_mhz();
  }
  if (limits.memory_bytes > 0) host["Memory"] = host["MemorySwap"] = limits.memory_bytes;
  if (limits.soft_memory_bytes > 0) host["MemoryReservation"] = limits.soft_memory_bytes;
  if (limits.cpu_shares > 0) host["CpuShares"] = limits.cpu_shares;
  if (limits.cores > 0) {
    const std::int64_t period = number_at(config, "/cpu_cfs_period").value_or(0);
    host["CpuQuota"] = limits.cpu_quota(period > 0 ? period : os::Limits::usual_cpu_period);
  }
}

void add_ulimits(Json& host, const Json& config) {
  for (const auto& [name, value] : value_at(config, "/ulimit").items()) {
    const jobspec::Strings parts = jobspec::split(text_at(value, ""), ":");
    const auto soft = jobspec::parse_integer(parts.front());
    const auto hard = jobspec::parse_integer(parts.back());
    if (!soft || !hard || parts.size() > 2) {
      throw Unrecoverable(fmt::format("ulimit {} is {}, but must be a number or \"soft:hard\"",
                                      name, value.dump()));
    }
    host["Ulimits"].push_back({{"Name", name}, {"Soft", *soft}, {"Hard", *hard}});
  }
}

// The engine wants a seccomp profile itself, where the jobspec names its file.
void add_security_options(Json& host, const Launch& launch, const Json& config) {
  constexpr std::string_view seccomp = "seccomp=";
  for (std::string option : texts_at(config, "/security_opt")) {
    if (option.starts_with("seccomp:")) option.replace(0, seccomp.size(), seccomp);
    if (option.starts_with(seccomp) && option != "seccomp=unconfined") {
      const std::string file = os::join_path(launch.task_folder(), option.substr(seccomp.size()));
      option = std::string(seccomp) + os::read_file(file);
    }
    host["SecurityOpt"].push_back(option);
  }
}

Json log_config(const Json& config) {
  std::string type = text_at(config, "/logging/type");
  if (type.empty()) type = text_at(config, "/logging/driver");
  Json options = value_at(config, "/logging/config");
  // runner keeps the logs, so the engine's copy, for `docker logs`, can be small.
  if (type.empty() && options.empty()) options = {{"max-file", "2"}, {"max-size", "2m"}};
  return {{"Type", type.empty() ? "json-file" : type}, {"Config", options}};
}

}  // namespace

Json container_spec(const Launch& launch, const Json& config) {
  Json spec = {{"Image", image_of(config).text()},
               {"User", launch.user},
               {"Env", os::assignments(launch.environment)}};
  for (const PlainKey& key : plain_keys) {
    const Json& value = value_at(config, key.in_config);
    if (!value.is_null()) spec[Json::json_pointer(key.in_request)] = value;
  }
  for (const auto& [name, value] : labels_for(launch.sandbox)) spec["Labels"][name] = value;
  spec["Labels"]["runner.task"] = launch.task;
  if (flag_at(config, "/healthchecks/disable")) spec["Healthcheck"]["Test"].push_back("NONE");
  add_command(spec, config);

  Json& host = spec["HostConfig"];
  host["AutoRemove"] = true;
  host["LogConfig"] = log_config(config);
  add_limits(host, launch, config);
  add_ulimits(host, config);
  add_security_options(host, launch, config);
  add_mounts(host, launch, config);
  add_network(spec, launch, config);
  return spec;
}

}  // namespace drivers::docker
