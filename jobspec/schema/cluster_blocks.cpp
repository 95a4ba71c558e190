#include "jobspec/schema/blocks.hpp"

// Blocks that mean something only in a cluster. They are read, kept and printed.
namespace jobspec {
namespace rows {
namespace {

constexpr std::array constraint_fields{
    text("attribute", "LTarget"),
    text("value", "RTarget"),
    text("operator", "Operand").shows("="),
    // Short forms, each named for its operator.
    boolean("distinct_hosts", "").nullable(),
    text("distinct_property", ""),
    text("regexp", ""),
    text("version", ""),
    text("semver", ""),
    text("set_contains", ""),
    // Nomad reads these and makes nothing of them.
    text("set_contains_all", "").idle(),
    text("set_contains_any", "").idle(),
    text("is_set", "").idle(),
    text("is_not_set", "").idle(),
};

constexpr std::array affinity_fields{
    text("attribute", "LTarget"),
    text("value", "RTarget"),
    text("operator", "Operand").shows("="),
    integer("weight", "Weight").nullable().or_else("50").from(-100).up_to(100),
    // Short forms, each named for its operator.
    text("regexp", ""),
    text("version", ""),
    text("semver", ""),
    text("set_contains", ""),
    text("set_contains_all", ""),
    text("set_contains_any", ""),
};

constexpr std::array target_fields{label("Value"), integer("percent", "Percent").up_to(100)};
constexpr BlockType target_block{"target", target_fields};

constexpr std::array spread_fields{
    text("attribute", "Attribute").required(),
    integer("weight", "Weight").nullable().or_else("50").from(1).up_to(100),
    blocks("target", "SpreadTarget", target_block),
};

constexpr auto migrate_fields = all_nullable(std::array{
    integer("max_parallel", "MaxParallel").or_else("1"),
    text("health_check", "HealthCheck").one_of("checks task_states").or_else("checks"),
    duration("min_healthy_time", "MinHealthyTime").or_else("10s"),
    duration("healthy_deadline", "HealthyDeadline").or_else("5m"),
});

constexpr auto strategy_fields = all_nullable(std::array{
    integer("max_parallel", "MaxParallel"),
    text("on_failure", "OnFailure"),
});
constexpr BlockType strategy_block{"strategy", strategy_fields};

constexpr std::array region_fields{
    label("Name"),
    integer("count", "Count").nullable(),
    texts("datacenters", "Datacenters"),
    text("node_pool", "NodePool"),
    text_map("meta", "Meta"),
};
constexpr BlockType region_block{"region", region_fields};

constexpr std::array multiregion_fields{
    block("strategy", "Strategy", strategy_block),
    blocks("region", "Regions", region_block),
};

constexpr std::array link_fields{text("label", "Label"), text("url", "URL")};
constexpr BlockType link_block{"link", link_fields};

constexpr std::array ui_fields{
    text("description", "Description"),
    blocks("link", "Links", link_block),
};

// A group's policy and a task's differ only in how they name their type.
constexpr auto scaling_fields(const Field& type) {
  return std::array{
      integer("min", "Min").nullable(),
      integer("max", "Max").nullable(),
      free_form("policy", "Policy"),
      boolean("enabled", "Enabled").nullable().or_else("true"),
      type,
      server("ID", Type::text, Unset::zero),
      server("Namespace", Type::text, Unset::zero),
      server("Target"),
      server("CreateIndex", Type::integer, Unset::zero),
      server("ModifyIndex", Type::integer, Unset::zero),
  };
}
constexpr auto group_scaling_fields =
    scaling_fields(text("type", "Type").one_of("horizontal").shows("horizontal"));
constexpr auto task_scaling_fields =
    scaling_fields(label("Type").one_of("cpu mem").prefixed("vertical_"));

constexpr std::array consul_fields{
    text("namespace", "Namespace"),
    text("cluster", "Cluster").or_else("default"),
    text("partition", "Partition"),
};

constexpr std::array vault_fields{
    texts("policies", "Policies"),
    text("role", "Role"),
    text("namespace", "Namespace").nullable(),
    text("cluster", "Cluster").or_else("default"),
    boolean("env", "Env").shows("true"),
    boolean("disable_file", "DisableFile").shows("false"),
    text("change_mode", "ChangeMode").one_of("noop restart signal").shows("restart"),
    text("change_signal", "ChangeSignal").nullable().or_else("SIGHUP"),
    boolean("allow_token_expiration", "AllowTokenExpiration").nullable(),
};

constexpr std::array secret_fields{
    label("Name"),          text("provider", "Provider"),
    text("path", "Path"),   free_form("config", "Config"),
    text_map("env", "Env"),
};

constexpr std::array identity_fields{
    text("name", "Name"),
    texts("aud", "Audience"),
    text("change_mode", "ChangeMode").one_of("noop restart signal"),
    text("change_signal", "ChangeSignal"),
    boolean("env", "Env"),
    boolean("file", "File"),
    text("filepath", "Filepath"),
    text("service_name", "ServiceName"),
    duration("ttl", "TTL"),
};

constexpr std::array csi_plugin_fields{
    text("id", "ID"),
    text("type", "Type").one_of("node controller monolith"),
    text("mount_dir", "MountDir"),
    text("stage_publish_base_dir", "StagePublishBaseDir"),
    duration("health_timeout", "HealthTimeout"),
};

constexpr std::array device_fields{
    label("Name"),
    integer("count", "Count").nullable().or_else("1"),
    blocks("constraint", "Constraints", constraint_block),
    blocks("affinity", "Affinities", affinity_block),
};

constexpr std::array numa_fields{
    text("affinity", "Affinity").one_of("none prefer require"),
    texts("devices", "Devices"),
};

constexpr std::array schedule_cron_fields{
    text("start", "Start"),
    text("end", "End"),
    text("timezone", "Timezone"),
};
constexpr BlockType schedule_cron_block{"cron", schedule_cron_fields};

constexpr std::array schedule_fields{block("cron", "Cron", schedule_cron_block)};

}  // namespace
}  // namespace rows

constexpr BlockType constraint_block{"constraint", rows::constraint_fields};
constexpr BlockType affinity_block{"affinity", rows::affinity_fields};
constexpr BlockType spread_block{"spread", rows::spread_fields};
constexpr BlockType migrate_block{"migrate", rows::migrate_fields};
constexpr BlockType multiregion_block{"multiregion", rows::multiregion_fields};
constexpr BlockType ui_block{"ui", rows::ui_fields};
constexpr BlockType group_scaling_block{"scaling", rows::group_scaling_fields};
constexpr BlockType task_scaling_block{"scaling", rows::task_scaling_fields};
constexpr BlockType consul_block{"consul", rows::consul_fields};
constexpr BlockType vault_block{"vault", rows::vault_fields};
constexpr BlockType secret_block{"secret", rows::secret_fields};
constexpr BlockType identity_block{"identity", rows::identity_fields};
constexpr BlockType csi_plugin_block{"csi_plugin", rows::csi_plugin_fields};
constexpr BlockType device_block{"device", rows::device_fields};
constexpr BlockType numa_block{"numa", rows::numa_fields};
constexpr BlockType schedule_block{"schedule", rows::schedule_fields};

}  // namespace jobspec
