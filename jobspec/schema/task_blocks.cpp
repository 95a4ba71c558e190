#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace rows {
namespace {

constexpr std::array lifecycle_fields{
    text("hook", "Hook", "When it runs, if it is no main task.")
        .one_of("prestart poststart poststop"),
    boolean("sidecar", "Sidecar", "It stays up beside the main tasks."),
    texts("after", "After", "Tasks to wait for: until ready, started or succeeded.").addition(),
    text("until", "Until", "This sidecar stays up until poststop is over.")
        .one_of("poststop")
        .addition(),
    boolean("rerun", "Rerun", "This prestart task runs again before a main task restarts.")
        .addition(),
};
constexpr BlockType lifecycle_block{"lifecycle", lifecycle_fields};

constexpr std::array ready_fields{
    text("port", "Port", "Ready once this port, a label or a number, accepts a connection."),
    text("path", "Path", "With `port`: ready once this HTTP path gives 2xx."),
    texts("command", "Command", "Ready once this command, run where the task runs, succeeds."),
    text("log", "Log", "Ready once a line of output matches this RE2 expression."),
    duration("timeout", "Timeout", "Past this the run fails.").nullable().or_else("60s").from(1),
};
constexpr BlockType ready_block{"ready", ready_fields};

constexpr auto resources_fields = all_nullable(std::array{
    integer("cpu", "CPU", "MHz. A limit for exec and docker only if set.").or_else("100"),
    integer("cores", "Cores", "Whole cores, instead of `cpu`. A limit for exec and docker.")
        .or_else("0"),
    integer("memory", "MemoryMB", "Megabytes. A limit for exec and docker only if set.")
        .or_else("300")
        .from(10),
    integer("memory_max", "MemoryMaxMB", "A higher hard limit for exec and docker; -1 for none.")
        .or_else("0")
        .from(-1),
    integer("disk", "DiskMB", "Nomad ignores it too.").or_else("0").idle(),
    blocks("network", "Networks", network_block, "Older place for the group's ports."),
    blocks("device", "Devices", device_block, "Needs a device plugin.").refused(),
    block("numa", "NUMA", numa_block, "Pins to NUMA nodes.").idle(),
    integer("secrets", "SecretsMB", "Size of the secrets folder.").or_else("0").idle(),
    integer("iops", "IOPS", "Nomad ignores it too.").or_else("0").idle(),
});

constexpr auto logs_fields = all_nullable(std::array{
    integer("max_files", "MaxFiles", "Files kept for each stream.").or_else("10").from(1),
    integer("max_file_size", "MaxFileSizeMB", "Megabytes in a file.").or_else("10").from(1),
    boolean("enabled", "Enabled", "Nomad ignores it too: use `disabled`.").idle(),
    boolean("disabled", "Disabled", "Discard the output.").or_else("false"),
});

constexpr std::array artifact_fields{
    text("source", "GetterSource", "An http(s) or git address.").nullable().required(),
    text_map("options", "GetterOptions", "Such as `checksum`, `archive` and `ref`."),
    text_map("headers", "GetterHeaders", "HTTP headers to send."),
    text("mode", "GetterMode", "What the destination is.")
        .nullable()
        .one_of("any file dir")
        .or_else("any"),
    boolean("insecure", "GetterInsecure", "Skip the TLS check.").nullable().or_else("false"),
    text("destination", "RelativeDest", "From the task's folder.").nullable().or_else("local/"),
    boolean("chown", "Chown", "Give the files to the task's user."),
};
constexpr BlockType artifact_block{"artifact", artifact_fields};

constexpr auto change_script_fields = all_nullable(std::array{
    text("command", "Command", "Runs where the task runs.").required(),
    texts("args", "Args", "Its arguments."),
    duration("timeout", "Timeout", "The longest it may take.").shows("5s"),
    boolean("fail_on_error", "FailOnError", "Its failure fails the task.").shows("false"),
});
constexpr BlockType change_script_block{"change_script", change_script_fields};

constexpr auto wait_fields = all_nullable(std::array{
    duration("min", "Min", "How long changes are gathered before rendering again."),
    duration("max", "Max", "No change waits for longer than `min`.").idle(),
});
constexpr BlockType wait_block{"wait", wait_fields};

constexpr auto template_fields = all_nullable(std::array{
    text("source", "SourcePath", "A file that holds the template."),
    text("destination", "DestPath", "The file to write, from the task's folder.").required(),
    text("data", "EmbeddedTmpl", "The template itself."),
    text("change_mode", "ChangeMode", "What a changed result does to the task.")
        .one_of("noop restart signal script")
        .shows("restart"),
    block("change_script", "ChangeScript", change_script_block, "For mode `script`."),
    text("change_signal", "ChangeSignal", "For mode `signal`.").or_else("SIGHUP"),
    boolean("once", "Once", "Do not render again while the task runs.").or_else("false"),
    duration("splay", "Splay",
             "The longest random wait before acting on a change. Unless it is set, there is none.")
        .shows("5s"),
    text("perms", "Perms", "The file's mode, in octal.").shows("0644"),
    integer("uid", "Uid", "The file's owner.").from(-1),
    integer("gid", "Gid", "The file's group.").from(-1),
    text("left_delimiter", "LeftDelim", "Opens an action.").or_else("{{"),
    text("right_delimiter", "RightDelim", "Closes an action.").or_else("}}"),
    boolean("env", "Envvars", "Read the result as environment variables.").or_else("false"),
    duration("vault_grace", "VaultGrace", "Nomad ignores it too.").idle(),
    block("wait", "Wait", wait_block, "Gathers changes."),
    boolean("error_on_missing_key", "ErrMissingKey", "A missing map key is an error.")
        .shows("false"),
});
constexpr BlockType template_block{"template", template_fields};

constexpr std::array dispatch_payload_fields{
    text("file", "File", "The file to write, from `local/`."),
};
constexpr BlockType dispatch_payload_block{"dispatch_payload", dispatch_payload_fields};

constexpr auto volume_mount_fields = all_nullable(std::array{
    text("volume", "Volume", "The label of one of the group's volumes.").required(),
    text("destination", "Destination", "Where the task sees it.").required(),
    boolean("read_only", "ReadOnly", "The task may not write to it.").or_else("false"),
    text("propagation_mode", "PropagationMode", "How mounts below it spread.")
        .one_of("private host-to-task bidirectional")
        .or_else("private"),
    text("selinux_label", "SELinuxLabel", "Relabels it for a container.").one_of("z Z"),
});

constexpr std::array action_fields{
    label("Name"),
    text("command", "Command").required(),
    texts("args", "Args"),
};
constexpr BlockType action_block{"action", action_fields};

constexpr std::array task_fields{
    label("Name"),
    text("driver", "Driver", "`raw_exec`, `exec` or `docker`.").required(),
    text("user", "User", "Whom it runs as."),
    block("lifecycle", "Lifecycle", lifecycle_block, "Its place in the order of tasks."),
    free_form("config", "Config", "The driver's own keys."),
    blocks("constraint", "Constraints", constraint_block, "Limits the nodes.").idle(),
    blocks("affinity", "Affinities", affinity_block, "Prefers some nodes.").idle(),
    text_map("env", "Env", "Environment variables.").or_attribute(),
    blocks("service", "Services", service_block, "A service to register and check."),
    block("resources", "Resources", resources_block, "CPU and memory."),
    block("restart", "RestartPolicy", restart_block, "Laid over the group's."),
    text_map("meta", "Meta", "Laid over the group's.").or_attribute(),
    duration("kill_timeout", "KillTimeout", "Wait between the kill signal and SIGKILL.")
        .nullable()
        .or_else("5s"),
    block("logs", "LogConfig", logs_block, "Log rotation."),
    blocks("artifact", "Artifacts", artifact_block, "A download."),
    block("vault", "Vault", vault_block, "A Vault token. Templates read `runner var` instead.")
        .idle(),
    block("consul", "Consul", consul_block, "Which Consul to use.").idle(),
    blocks("template", "Templates", template_block, "A file to render."),
    block("dispatch_payload", "DispatchPayload", dispatch_payload_block,
          "Where a dispatch's payload goes."),
    blocks("volume_mount", "VolumeMounts", volume_mount_block, "Mounts a volume."),
    block("csi_plugin", "CSIPluginConfig", csi_plugin_block, "Serves a cluster's storage.")
        .refused(),
    boolean("leader", "Leader", "When it ends, the other tasks are stopped."),
    duration("shutdown_delay", "ShutdownDelay", "Wait between deregistering and the kill signal."),
    text("kill_signal", "KillSignal", "Asks it to stop. The driver's usual one, unless set."),
    text("kind", "Kind", "Marks a Connect proxy.").idle(),
    blocks("scaling", "ScalingPolicies", task_scaling_block, "For an autoscaler.").idle(),
    blocks("secret", "Secrets", secret_block, "Needs a secrets provider: use a template.")
        .refused(),
    blocks("identity", "Identities", identity_block, "A signed workload identity.")
        .twin("Identity")
        .idle(),
    blocks("action", "Actions", action_block, "A named command: use `alloc exec`.").idle(),
    block("schedule", "Schedule", schedule_block, "Pauses it by the clock.").idle(),
    block("ready", "Ready", ready_block, "When what waits for it may go on.").addition(),
    duration("timeout", "Timeout", "The longest that one run may take.")
        .nullable()
        .from(1)
        .addition(),
};

}  // namespace
}  // namespace rows

constexpr BlockType task_block{"task", rows::task_fields};
constexpr BlockType resources_block{"resources", rows::resources_fields};
constexpr BlockType logs_block{"logs", rows::logs_fields};
constexpr BlockType volume_mount_block{"volume_mount", rows::volume_mount_fields};

}  // namespace jobspec
