#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace rows {
namespace {

constexpr auto update_fields = all_nullable(std::array{
    duration("stagger", "Stagger", "Pause between nodes.").or_else("30s").from(1).idle(),
    integer("max_parallel", "MaxParallel", "Allocations replaced at once; 0 replaces all.")
        .or_else("1"),
    text("health_check", "HealthCheck",
         "What makes an allocation healthy. `manual` acts as `checks`.")
        .one_of("checks task_states manual")
        .or_else("checks"),
    duration("min_healthy_time", "MinHealthyTime", "How long it must stay healthy.").or_else("10s"),
    duration("healthy_deadline", "HealthyDeadline", "Past this it is unhealthy.")
        .or_else("5m")
        .from(1),
    duration("progress_deadline", "ProgressDeadline",
             "Past this without progress, the deployment fails.")
        .or_else("10m"),
    integer("canary", "Canary", "New allocations to try beside the old.").or_else("0"),
    boolean("auto_revert", "AutoRevert", "Return to the last stable version on failure.")
        .or_else("false"),
    boolean("auto_promote", "AutoPromote", "Promote the canaries once healthy.").or_else("false"),
});

constexpr auto reschedule_fields = all_nullable(std::array{
    integer("attempts", "Attempts", "Replacements allowed in an interval.").or_else("0 batch=1"),
    duration("interval", "Interval", "The window in which attempts count.").or_else("0s batch=24h"),
    duration("delay", "Delay", "Wait before the first replacement.")
        .or_else("0s service=30s batch=5s"),
    text("delay_function", "DelayFunction", "How the wait grows.")
        .one_of("constant exponential fibonacci")
        .or_else("constant service=exponential"),
    duration("max_delay", "MaxDelay", "The longest wait.").or_else("0s service=1h"),
    boolean("unlimited", "Unlimited", "Never give up.").or_else("false service=true"),
});

constexpr auto restart_fields = all_nullable(std::array{
    duration("interval", "Interval", "The window in which attempts count.")
        .or_else("30m batch=24h sysbatch=24h"),
    integer("attempts", "Attempts", "Restarts allowed in an interval.")
        .or_else("2 batch=3 sysbatch=3"),
    duration("delay", "Delay", "Wait before a restart, plus up to 25%.").or_else("15s"),
    text("mode", "Mode", "Out of attempts: fail, or wait for the next interval.")
        .one_of("fail delay")
        .or_else("fail"),
    boolean("render_templates", "RenderTemplates",
            "Templates are rendered again on every restart, so `false` does nothing.")
        .or_else("false"),
});

constexpr auto periodic_fields = all_nullable(std::array{
    boolean("enabled", "Enabled", "Whether it launches at all.").or_else("true"),
    text("cron", "Spec", "Older spelling of one entry of `crons`."),
    texts("crons", "Specs", "Cron expressions; the earliest next time wins."),
    server("SpecType").shows("cron"),
    boolean("prohibit_overlap", "ProhibitOverlap", "Launch only when the last child is over.")
        .or_else("false"),
    text("time_zone", "TimeZone", "The zone in which the expressions are read.").or_else("UTC"),
});
constexpr BlockType periodic_block{"periodic", periodic_fields};

constexpr std::array parameterized_fields{
    text("payload", "Payload", "Whether a dispatch brings a payload.")
        .one_of("optional required forbidden")
        .or_else("optional"),
    texts("meta_required", "MetaRequired", "Meta keys that a dispatch must give."),
    texts("meta_optional", "MetaOptional", "Meta keys that a dispatch may give."),
};
constexpr BlockType parameterized_block{"parameterized", parameterized_fields};

constexpr auto disconnect_fields = all_nullable(std::array{
    duration("lost_after", "LostAfter", "When a silent node's allocation is lost.").idle(),
    duration("stop_on_client_after", "StopOnClientAfter",
             "How long tasks outlive the job's owner."),
    boolean("replace", "Replace", "Replace it on another node.").or_else("true").idle(),
    text("reconcile", "Reconcile", "Which copy stays.")
        .one_of("keep_original keep_replacement best_score longest_running")
        .or_else("best_score")
        .idle(),
});
constexpr BlockType disconnect_block{"disconnect", disconnect_fields};

constexpr auto ephemeral_disk_fields = all_nullable(std::array{
    boolean("sticky", "Sticky", "Hand `alloc/data` and `local` to a replacement.").or_else("false"),
    boolean("migrate", "Migrate", "As `sticky`.").or_else("false"),
    integer("size", "SizeMB", "Megabytes; shown, not enforced.").or_else("300").from(10).idle(),
});

constexpr std::array mount_options_fields{
    text("fs_type", "FSType"),
    texts("mount_flags", "MountFlags"),
};
constexpr BlockType mount_options_block{"mount_options", mount_options_fields};

constexpr std::array volume_fields{
    label("Name"),
    text("type", "Type", "Either kind is a folder that outlives the job.")
        .one_of("host csi")
        .or_else("host"),
    text("source", "Source", "The folder's name; `-volume SOURCE=PATH` chooses its place.")
        .required(),
    boolean("read_only", "ReadOnly", "No task may write to it."),
    boolean("sticky", "Sticky", "Keep to one node's volume.").idle(),
    text("access_mode", "AccessMode", "How nodes share it.").idle(),
    text("attachment_mode", "AttachmentMode", "File system or block device.").idle(),
    block("mount_options", "MountOptions", mount_options_block, "For a CSI plugin.").idle(),
    boolean("per_alloc", "PerAlloc", "One folder for each allocation index."),
};
constexpr BlockType volume_block{"volume", volume_fields};

constexpr std::array port_fields{
    label("Label"),
    integer("static", "Value", "A fixed port; otherwise a free one is picked.").up_to(65535),
    integer("to", "To", "The port inside a container.").from(-1).up_to(65535),
    text("host_network", "HostNetwork", "A network that a cluster's node names.").idle(),
    boolean("ignore_collision", "IgnoreCollision", "Let allocations share a static port.").idle(),
};

constexpr std::array dns_fields{
    texts("servers", "Servers", "Name servers for containers."),
    texts("searches", "Searches", "Search domains."),
    texts("options", "Options", "Resolver options."),
};
constexpr BlockType dns_block{"dns", dns_fields};

constexpr std::array cni_fields{text_map("args", "Args").or_attribute()};
constexpr BlockType cni_block{"cni", cni_fields};

constexpr std::array network_fields{
    text("mode", "Mode", "`host`; `bridge` gives containers one localhost, and `none` no network.")
        .or_else("host"),
    text("device", "Device", "Set by a cluster.").idle(),
    text("cidr", "CIDR", "Set by a cluster.").idle(),
    text("ip", "IP", "Set by a cluster.").idle(),
    block("dns", "DNS", dns_block, "Name resolution in containers."),
    blocks("port", "DynamicPorts", port_block, "A port, known to tasks by its label.")
        .twin("ReservedPorts"),
    blocks("reserved_ports", "", port_block, "Nomad ignores it too: use `static`.").idle(),
    text("hostname", "Hostname", "The host name in bridge mode."),
    integer("mbits", "MBits", "Bandwidth.").nullable().idle(),
    block("cni", "CNI", cni_block, "Arguments for CNI plugins.").idle(),
};

constexpr auto group_fields = all_nullable(std::array{
    label("Name"),
    integer("count", "Count",
            "How many allocations run. Unless it is set, `scaling.min` stands in.")
        .or_else("1")
        .up_to(max_group_count),
    blocks("constraint", "Constraints", constraint_block, "Limits the nodes.").idle(),
    blocks("affinity", "Affinities", affinity_block, "Prefers some nodes.").idle(),
    blocks("task", "Tasks", task_block, "A process or a container."),
    blocks("spread", "Spreads", spread_block, "Spreads over nodes.").idle(),
    keyed_blocks("volume", "Volumes", volume_block, "A folder that tasks may mount."),
    block("restart", "RestartPolicy", restart_block, "Restarts of its tasks."),
    block("disconnect", "Disconnect", disconnect_block, "When contact is lost."),
    block("reschedule", "ReschedulePolicy", reschedule_block, "Laid over the job's."),
    block("ephemeral_disk", "EphemeralDisk", ephemeral_disk_block, "The allocation's folder."),
    block("update", "Update", update_block, "Laid over the job's."),
    block("migrate", "Migrate", migrate_block, "Drains a node.").idle(),
    blocks("network", "Networks", network_block, "Ports and network mode."),
    text_map("meta", "Meta", "Laid over the job's.").or_attribute(),
    blocks("service", "Services", service_block, "A service to register and check."),
    duration("shutdown_delay", "ShutdownDelay", "Wait between deregistering and stopping tasks."),
    duration("stop_after_client_disconnect", "StopAfterClientDisconnect",
             "Older spelling of `disconnect.stop_on_client_after`."),
    duration("max_client_disconnect", "MaxClientDisconnect",
             "Older spelling of `disconnect.lost_after`.")
        .idle(),
    block("scaling", "Scaling", group_scaling_block, "For an autoscaler.").idle(),
    block("consul", "Consul", consul_block, "Which Consul to use.").idle(),
    boolean("prevent_reschedule_on_lost", "PreventRescheduleOnLost",
            "Older opposite of `disconnect.replace`.")
        .idle(),
    block("vault", "", vault_block, "For tasks without their own.").idle(),
    blocks("secret", "", secret_block, "Needs a secrets provider: use a template.").refused(),
});

constexpr auto job_fields = all_nullable(std::array{
    text("region", "Region", "Shown, and given to tasks.").or_else("global"),
    text("namespace", "Namespace", "Shown, and given to tasks.").or_else("default"),
    text("id", "ID", "What commands call the job. The label, unless set."),
    text("name", "Name", "The label, unless set."),
    text("type", "Type", "A service stays up; a batch job ends.")
        .one_of("service batch system sysbatch")
        .or_else("service"),
    integer("priority", "Priority", "Shown only.").or_else("50").up_to(100),
    boolean("all_at_once", "AllAtOnce", "Place all or none.").or_else("false").idle(),
    texts("datacenters", "Datacenters", "Shown only: this host is in all of them.").or_else("*"),
    text("node_pool", "NodePool", "Shown only.").or_else("default"),
    blocks("constraint", "Constraints", constraint_block, "Limits the nodes.").idle(),
    blocks("affinity", "Affinities", affinity_block, "Prefers some nodes.").idle(),
    blocks("group", "TaskGroups", group_block, "Tasks that run together."),
    blocks("task", "", task_block, "A task in a group of its own."),
    block("update", "Update", update_block, "How a new version replaces the old."),
    block("multiregion", "Multiregion", multiregion_block, "Runs in several regions.").idle(),
    blocks("spread", "Spreads", spread_block, "Spreads over nodes.").idle(),
    block("periodic", "Periodic", periodic_block, "Launches the job on a schedule."),
    block("parameterized", "ParameterizedJob", parameterized_block,
          "Launches it on `job dispatch`."),
    block("reschedule", "Reschedule", reschedule_block, "Replaces a failed allocation."),
    block("migrate", "Migrate", migrate_block, "Drains a node.").idle(),
    text_map("meta", "Meta", "Given to tasks as `NOMAD_META_*`.").or_attribute(),
    block("ui", "UI", ui_block, "For Nomad's web pages.").idle(),
    block("vault", "", vault_block, "For tasks without their own.").idle(),
    blocks("secret", "", secret_block, "Needs a secrets provider: use a template.").refused(),
    server("Stop", Type::boolean),
    server("ParentID"),
    server("Dispatched", Type::boolean).shows("false"),
    server("DispatchIdempotencyToken"),
    server("Payload"),
    server("ConsulNamespace"),
    server("VaultNamespace"),
    server("NomadTokenID"),
    server("Status"),
    server("StatusDescription"),
    server("Stable", Type::boolean),
    server("Version", Type::integer),
    server("SubmitTime", Type::integer),
    server("CreateIndex", Type::integer),
    server("ModifyIndex", Type::integer),
    server("JobModifyIndex", Type::integer),
    server("VersionTag"),
});

}  // namespace
}  // namespace rows

constexpr BlockType job_block{"job", rows::job_fields};
constexpr BlockType group_block{"group", rows::group_fields};
constexpr BlockType update_block{"update", rows::update_fields};
constexpr BlockType reschedule_block{"reschedule", rows::reschedule_fields};
constexpr BlockType restart_block{"restart", rows::restart_fields};
constexpr BlockType ephemeral_disk_block{"ephemeral_disk", rows::ephemeral_disk_fields};
constexpr BlockType network_block{"network", rows::network_fields};
constexpr BlockType port_block{"port", rows::port_fields};

}  // namespace jobspec
