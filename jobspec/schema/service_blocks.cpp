#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace rows {
namespace {

constexpr Text on_update_values = "require_healthy ignore_warnings ignore";

constexpr std::array check_restart_fields{
    integer("limit", "Limit", "Failures in a row that restart the task; 0 never does."),
    duration("grace", "Grace", "Time after a start in which failures do not count.")
        .nullable()
        .or_else("1s"),
    boolean("ignore_warnings", "IgnoreWarnings", "A warning is no failure."),
};

constexpr std::array check_fields{
    text("name", "Name", "Made from the service's, unless set."),
    text("type", "Type", "How to probe. `grpc` is probed as `tcp`.")
        .one_of("tcp http script grpc")
        .caseless()
        .required(),
    text("command", "Command", "For `script`."),
    texts("args", "Args", "For `script`."),
    text("path", "Path", "For `http`."),
    text("protocol", "Protocol", "For `http`: `http` unless set to `https`.").caseless(),
    text("port", "PortLabel", "The service's, unless set."),
    boolean("expose", "Expose", "Through a Connect proxy.").idle(),
    text("address_mode", "AddressMode", "`driver` probes the container's own address.")
        .one_of("host driver alloc alloc_ipv6"),
    text("advertise", "Advertise", "Nomad ignores it too.").idle(),
    duration("interval", "Interval", "Time between probes.").required(),
    duration("timeout", "Timeout", "The longest that a probe may take.").required(),
    text("initial_status", "InitialStatus", "Before the first probe.")
        .one_of("passing warning critical"),
    text("notes", "Notes", "For Consul's pages.").idle(),
    text("tls_server_name", "TLSServerName", "The name that the certificate must have."),
    boolean("tls_skip_verify", "TLSSkipVerify", "Accept any certificate."),
    typed(Type::texts_map, "header", "Header", "HTTP headers to send."),
    text("method", "Method", "For `http`: `GET` unless set."),
    block("check_restart", "CheckRestart", check_restart_block, "Laid over the service's."),
    text("grpc_service", "GRPCService", "For `grpc`.").idle(),
    boolean("grpc_use_tls", "GRPCUseTLS", "For `grpc`.").idle(),
    text("task", "TaskName", "Where a script runs, and what is restarted."),
    integer("success_before_passing", "SuccessBeforePassing", "Successes in a row to pass."),
    integer("failures_before_critical", "FailuresBeforeCritical", "Failures in a row to fail."),
    integer("failures_before_warning", "FailuresBeforeWarning", "Failures in a row to warn.")
        .idle(),
    text("body", "Body", "For `http`."),
    text("on_update", "OnUpdate", "The service's, unless set.").one_of(on_update_values),
};
constexpr BlockType check_block{"check", check_fields};

constexpr std::array weights_fields{
    integer("passing", "Passing"),
    integer("warning", "Warning"),
};
constexpr BlockType weights_block{"weights", weights_fields};

constexpr std::array service_fields{
    text("name", "Name", "JOB-GROUP or JOB-GROUP-TASK, unless set."),
    texts("tags", "Tags", "For look-ups."),
    texts("canary_tags", "CanaryTags", "Instead of `tags`, while a canary."),
    boolean("enable_tag_override", "EnableTagOverride", "Lets Consul change tags.").idle(),
    text("port", "PortLabel", "A port's label, or a number."),
    text("address_mode", "AddressMode", "`driver` registers the container's own address.")
        .one_of("auto host driver alloc alloc_ipv6")
        .or_else("auto"),
    text("address", "Address", "An address to register instead."),
    blocks("check", "Checks", check_block, "A health check."),
    block("check_restart", "CheckRestart", check_restart_block,
          "Restarts a task whose checks fail."),
    block("connect", "Connect", connect_block, "Needs Consul's service mesh.").refused(),
    text_map("meta", "Meta", "For look-ups."),
    text_map("canary_meta", "CanaryMeta", "Instead of `meta`, while a canary."),
    text_map("tagged_addresses", "TaggedAddresses", "For Consul.").idle(),
    text("task", "TaskName", "The task of a group service's checks."),
    text("on_update", "OnUpdate", "How checks count in a deployment.")
        .one_of(on_update_values)
        .or_else("require_healthy"),
    block("identity", "Identity", identity_block, "A signed workload identity.").idle(),
    block("weights", "Weights", weights_block, "For Consul's DNS.").idle(),
    text("provider", "Provider", "Both register in the data dir.")
        .one_of("consul nomad")
        .or_else("consul"),
    text("cluster", "Cluster", "Which Consul to use.").or_else("default").idle(),
    text("kind", "Kind", "Marks a Consul gateway.").idle(),
};

}  // namespace
}  // namespace rows

constexpr BlockType service_block{"service", rows::service_fields};
constexpr BlockType check_restart_block{"check_restart", rows::check_restart_fields};

}  // namespace jobspec
