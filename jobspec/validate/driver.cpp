#include <fmt/core.h>

#include "jobspec/decode/decode.hpp"
#include "jobspec/schema/blocks.hpp"
#include "jobspec/support/duration.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/validate/rules.hpp"

namespace jobspec {
namespace {

void report_other_driver(const Block& task, Findings& findings) {
  const std::string_view driver = task.text("driver");
  const Span& span = task.span_of("driver");
  Strings drivers;
  for (const DriverSchema& each : driver_schemas()) drivers.emplace_back(each.name);
  const std::string what = fmt::format("driver \"{}\"", driver);
  const std::string slip = driver == "exec2" ? "" : did_you_mean(driver, drivers);
  if (has_runtime_part(driver)) {
    findings.error(span, "unknown " + what, "put the driver's name in quotes");
  } else if (!slip.empty()) {
    findings.error(span, "unknown " + what, slip);
  } else {
    findings.refuse(span, what,
                    driver == "podman" ? "the docker driver also works with podman's socket"
                                       : "runner has " + join(drivers, ", "));
  }
}

// A container that shares a network publishes nothing, so Nomad never looks at its labels.
bool shares_network(const Block& config, const Settings& group) {
  const std::string_view mode = config.text("network_mode");
  return mode == "host" || mode.starts_with("container:") ||
         (mode.empty() && group.child("network").text("mode") != "host");
}

void check_published_ports(const Block& config, const GroupScope& scope, Findings& findings) {
  const Declared& ports = scope.ports;
  const auto check = [&](const std::string& label, const Span& span) {
    if (has_runtime_part(label) || !ports.lacks(label)) return;
    findings.diagnostics().push_back(
        {span, fmt::format("this group has no port \"{}\"", label),
         ports.names.empty() || parse_integer(label)
             ? "this takes the label of a port in the group's network block"
             : findings.suggest(label, ports.names),
         shares_network(config, scope.group) ? Severity::warning : Severity::error});
  };
  if (const Entry* listed = config.find("ports")) {
    for (const Node& label : listed->value.items) check(label.text, label.span);
  }
  if (const Entry* mapped = config.find("port_map")) {
    for (const Member& pair : mapped->value.members) check(pair.key, pair.key_span);
  }
}

void check_pull_timeout(const Block& config, Findings& findings) {
  const std::string_view timeout = config.text("image_pull_timeout");
  if (timeout.empty() || has_runtime_part(timeout) || parse_duration(timeout)) return;
  findings.error(config.span_of("image_pull_timeout"),
                 fmt::format("image_pull_timeout must be a duration, not \"{}\"", timeout),
                 R"(write it like "90s" or "10m")");
}

}  // namespace

void check_driver(const Settings& task, const GroupScope& scope, Findings& findings) {
  const Block& block = task.block();
  if (block.text("driver").empty()) return;
  const std::optional<Block> config = decode_config(block, findings.diagnostics());
  if (!config) return report_other_driver(block, findings);
  check_rows(*config, findings);
  check_published_ports(*config, scope, findings);
  check_pull_timeout(*config, findings);
}

}  // namespace jobspec
