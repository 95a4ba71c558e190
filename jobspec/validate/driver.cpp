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

// For the keys whose text has a form of its own.
void check_form(const Block& config, std::string_view key, std::string_view form,
                bool (*fits)(const std::string&), Findings& findings) {
  const Entry* entry = config.find(key);
  if (entry == nullptr) return;
  const auto check = [&](const Node& value) {
    if (value.kind != Node::Kind::string || has_runtime_part(value.text) || fits(value.text))
      return;
    findings.error(value.span, fmt::format("{} takes {}, not \"{}\"", key, form, value.text));
  };
  check(entry->value);
  for (const Node& item : entry->value.items) check(item);
  for (const Member& member : entry->value.members) check(member.value);
}

bool is_duration_text(const std::string& text) { return parse_duration(text).has_value(); }

bool has_two_parts(const std::string& text) {
  return !text.starts_with(':') && text.find(':') != std::string::npos;
}

bool is_limit_text(const std::string& text) {
  const Strings parts = split(text, ":");
  return parts.size() <= 2 && parse_integer(parts.front()) && parse_integer(parts.back());
}

// With no mount namespace, a volume is only a link.
void note_idle_mounts(const Block& task, const GroupScope& scope, Findings& findings) {
  const std::string_view driver = task.text("driver");
  const std::string unless = fmt::format("with {}", driver);
  for (const Block& mount : task.children("volume_mount")) {
    if (driver == "docker") return;
    findings.note_idle(mount, {"propagation_mode", "selinux_label"}, unless);
    const bool is_read_only =
        mount.text("read_only") == "true" || scope.read_only_volumes.contains(mount.text("volume"));
    if (driver == "raw_exec" && is_read_only) {
      findings.note_idle(mount.span_of("read_only"), "a volume's read_only (with raw_exec)");
    }
  }
}

}  // namespace

void check_driver(const Settings& task, const GroupScope& scope, Findings& findings) {
  const Block& block = task.block();
  if (block.text("driver").empty()) return;
  const std::optional<Block> config = decode_config(block, findings.diagnostics());
  if (!config) return report_other_driver(block, findings);
  check_rows(*config, findings);
  check_published_ports(*config, scope, findings);
  check_form(*config, "image_pull_timeout", R"(a duration such as "10m")", is_duration_text,
             findings);
  check_form(*config, "volumes", "source:target[:mode]", has_two_parts, findings);
  check_form(*config, "extra_hosts", "host:address", has_two_parts, findings);
  check_form(*config, "ulimit", "a number or soft:hard", is_limit_text, findings);
  note_idle_mounts(block, scope, findings);
}

}  // namespace jobspec
