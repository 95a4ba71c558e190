#include <algorithm>

#include "jobspec/schema/blocks.hpp"

// The keys of each driver's `config`. JSON spells them as HCL does.
namespace jobspec {
namespace rows {
namespace {

constexpr Field key(Type type, Text name, Text summary = {}) {
  return typed(type, name, name, summary)
      .nullable()
      .up_to(std::numeric_limits<std::int64_t>::max());
}
constexpr Field key(Type type, Text name, const BlockType& keys, Text summary = {}) {
  Field field = key(type, name, summary);
  field.block = &keys;
  return field;
}

constexpr Field command_key = key(Type::text, "command", "The program to run.");
constexpr Field args_key = key(Type::texts, "args", "Its arguments.");
constexpr Field host_work_dir_key =
    key(Type::text, "work_dir", "Its working folder. A relative one starts at the jobspec's.");
constexpr Field tty_key = key(Type::boolean, "tty", "Give it a terminal.");
constexpr Field interactive_key = key(Type::boolean, "interactive", "Keep its stdin open.");

constexpr std::array raw_exec_fields{
    command_key,
    args_key,
    host_work_dir_key,
    tty_key.addition(),
    interactive_key.addition(),
    key(Type::integer, "oom_score_adj", "Its rank for the out-of-memory killer.").idle(),
    key(Type::text, "cgroup_v2_override", "A cgroup to join.").idle(),
    key(Type::text_map, "cgroup_v1_override", "Cgroups to join.").idle(),
    key(Type::texts, "denied_envvars", "Variables to withhold.").refused(),
};
constexpr BlockType raw_exec_block{"raw_exec config", raw_exec_fields};

constexpr std::array exec_fields{
    command_key,
    args_key,
    host_work_dir_key,
    tty_key.addition(),
    interactive_key.addition(),
    key(Type::text, "pid_mode", "Its pid namespace.").one_of("private host").idle(),
    key(Type::text, "ipc_mode", "Its IPC namespace.").one_of("private host").idle(),
    key(Type::texts, "cap_add", "Capabilities to add.").idle(),
    key(Type::texts, "cap_drop", "Capabilities to drop.").idle(),
};
constexpr BlockType exec_block{"exec config", exec_fields};

constexpr std::array auth_fields{
    key(Type::text, "username"),
    key(Type::text, "password"),
    key(Type::text, "email"),
    key(Type::text, "server_address"),
};
constexpr BlockType auth_block{"auth", auth_fields};

constexpr std::array host_device_fields{
    key(Type::text, "host_path").required(),
    key(Type::text, "container_path"),
    key(Type::text, "cgroup_permissions"),
};
constexpr BlockType host_device_block{"devices", host_device_fields};

constexpr std::array healthchecks_fields{key(Type::boolean, "disable")};
constexpr BlockType healthchecks_block{"healthchecks", healthchecks_fields};

constexpr std::array logging_fields{
    key(Type::text, "type"),
    key(Type::text, "driver"),
    key(Type::text_map, "config"),
};
constexpr BlockType logging_block{"logging", logging_fields};

constexpr std::array bind_options_fields{key(Type::text, "propagation")};
constexpr BlockType bind_options_block{"bind_options", bind_options_fields};

constexpr std::array tmpfs_options_fields{key(Type::integer, "size"), key(Type::integer, "mode")};
constexpr BlockType tmpfs_options_block{"tmpfs_options", tmpfs_options_fields};

constexpr std::array volume_driver_fields{key(Type::text, "name"), key(Type::text_map, "options")};
constexpr BlockType volume_driver_block{"driver_config", volume_driver_fields};

constexpr std::array volume_options_fields{
    key(Type::boolean, "no_copy"),
    key(Type::text_map, "labels"),
    key(Type::block, "driver_config", volume_driver_block),
};
constexpr BlockType volume_options_block{"volume_options", volume_options_fields};

constexpr std::array mount_fields{
    key(Type::text, "type").one_of("volume bind tmpfs").or_else("volume"),
    key(Type::text, "target"),
    key(Type::text, "source"),
    key(Type::boolean, "readonly"),
    key(Type::block, "bind_options", bind_options_block),
    key(Type::block, "tmpfs_options", tmpfs_options_block),
    key(Type::block, "volume_options", volume_options_block),
};
constexpr BlockType mount_block{"mount", mount_fields};

constexpr std::array docker_fields{
    key(Type::text, "image", "The image to run."),
    command_key,
    args_key,
    key(Type::texts, "entrypoint", "Instead of the image's."),
    key(Type::text, "work_dir", "Its working folder."),
    tty_key,
    interactive_key,
    key(Type::boolean, "init", "Run an init process as pid 1."),
    key(Type::text, "hostname", "Its host name."),
    key(Type::text_map, "labels", "Container labels."),
    key(Type::boolean, "force_pull", "Pull even if the image is here."),
    key(Type::text, "image_pull_timeout", "The longest that a pull may take.").or_else("5m"),
    key(Type::text, "load", "An image archive, from `local/`."),
    key(Type::block, "auth", auth_block, "Registry credentials."),
    key(Type::boolean, "auth_soft_fail", "Pull anonymously if credentials cannot be had."),
    key(Type::texts, "ports", "Labels of the ports to publish."),
    key(Type::integer_map, "port_map", "Older spelling of `ports` with `to`.").up_to(65535),
    key(Type::text, "network_mode", "Docker's network."),
    key(Type::texts, "network_aliases", "Its names on that network."),
    key(Type::text, "ipv4_address", "Its address on that network."),
    key(Type::text, "ipv6_address", "Its address on that network."),
    key(Type::boolean, "advertise_ipv6_address", "Register services at that address.").idle(),
    key(Type::text, "mac_address", "Its hardware address."),
    key(Type::texts, "dns_servers", "Name servers."),
    key(Type::texts, "dns_search_domains", "Search domains."),
    key(Type::texts, "dns_options", "Resolver options."),
    key(Type::texts, "extra_hosts", "`host:address` lines for /etc/hosts."),
    key(Type::texts, "volumes", "`source:target[:mode]` mounts."),
    key(Type::text, "volume_driver", "The driver of named volumes."),
    key(Type::blocks, "mount", mount_block, "A volume, bind or tmpfs mount."),
    key(Type::blocks, "mounts", mount_block, "Older spelling of `mount`."),
    key(Type::blocks, "devices", host_device_block, "A host device to pass in."),
    key(Type::boolean, "readonly_rootfs", "Make its root read-only."),
    key(Type::text_map, "storage_opt", "Storage driver options."),
    key(Type::boolean, "privileged", "Give it the host's devices and capabilities."),
    key(Type::texts, "cap_add", "Capabilities to add."),
    key(Type::texts, "cap_drop", "Capabilities to drop."),
    key(Type::texts, "security_opt", "Security options."),
    key(Type::texts, "group_add", "More groups for its user."),
    key(Type::text, "pid_mode", "Its pid namespace."),
    key(Type::text, "ipc_mode", "Its IPC namespace."),
    key(Type::text, "uts_mode", "Its host name namespace."),
    key(Type::text, "userns_mode", "Its user namespace."),
    key(Type::text, "cgroupns", "Its cgroup namespace."),
    key(Type::text, "runtime", "The OCI runtime."),
    key(Type::text, "isolation", "For Windows.").idle(),
    key(Type::text_map, "sysctl", "Kernel settings."),
    key(Type::text_map, "ulimit", "`soft:hard` limits."),
    key(Type::integer, "shm_size", "Bytes of /dev/shm."),
    key(Type::integer, "pids_limit", "The most processes.").from(-1),
    key(Type::integer, "oom_score_adj", "Its rank for the out-of-memory killer.")
        .from(-1000)
        .up_to(1000),
    key(Type::integer, "memory_hard_limit", "Megabytes; makes `memory` a soft limit."),
    key(Type::boolean, "cpu_hard_limit", "Make `cpu` a hard limit."),
    key(Type::integer, "cpu_cfs_period", "Microseconds over which that is measured.")
        .up_to(1'000'000),
    key(Type::text, "cpuset_cpus", "The cores that it may use."),
    key(Type::block, "logging", logging_block, "Docker's log driver."),
    key(Type::block, "healthchecks", healthchecks_block, "The image's own checks."),
    key(Type::integer, "container_exists_attempts", "Retries on a name clash; none can occur.")
        .idle(),
};
constexpr BlockType docker_block{"docker config", docker_fields};

constexpr std::array<DriverSchema, 3> drivers{
    {{"raw_exec", &raw_exec_block}, {"exec", &exec_block}, {"docker", &docker_block}}};

}  // namespace
}  // namespace rows

std::span<const DriverSchema> driver_schemas() { return rows::drivers; }

const BlockType* config_block_of(std::string_view driver) {
  const auto* found = std::ranges::find(rows::drivers, driver, &DriverSchema::name);
  return found == rows::drivers.end() ? nullptr : found->config;
}

}  // namespace jobspec
