#include "drivers/launch.hpp"

namespace drivers {

void describe(codec::Archive& field, Mount& mount) {
  field("host_path", mount.host_path);
  field("task_path", mount.task_path);
  field("read_only", mount.read_only);
  field("propagation_mode", mount.propagation_mode);
  field("selinux_label", mount.selinux_label);
}

void describe(codec::Archive& field, Sandbox& sandbox) {
  field("node_id", sandbox.node_id);
  field("job_id", sandbox.job_id);
  field("alloc_id", sandbox.alloc_id);
  field("folder", sandbox.folder);
  field("network_mode", sandbox.network_mode);
  field("hostname", sandbox.hostname);
  field("dns_servers", sandbox.dns.servers);
  field("dns_searches", sandbox.dns.searches);
  field("dns_options", sandbox.dns.options);
  field("network", sandbox.network);
  field("shared_ports", sandbox.shared_ports);
  field("caller_environment", sandbox.caller_environment);
}

void describe(codec::Archive& field, Launch& launch) {
  field("sandbox", launch.sandbox);
  field("driver", launch.driver);
  field("task", launch.task);
  field("run_id", launch.run_id);
  field("config_json", launch.config_json);
  field("user", launch.user);
  field("environment", launch.environment);
  field("job_dir", launch.job_dir);
  field("mounts", launch.mounts);
  field("cpu_mhz", launch.resources.cpu_mhz);
  field("cores", launch.resources.cores);
  field("memory_mb", launch.resources.memory_mb);
  field("memory_max_mb", launch.resources.memory_max_mb);
  field("sets_cpu", launch.resources.sets_cpu);
  field("sets_memory", launch.resources.sets_memory);
}

}  // namespace drivers
