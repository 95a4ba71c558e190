#include "jobspec/validate/validate.hpp"

#include <fmt/core.h>

#include "jobspec/resolve/resolve.hpp"
#include "jobspec/validate/rules.hpp"

namespace jobspec {
namespace {

Declared declared_ports(const Settings& group) {
  Declared ports{.is_complete = !group.block().is_damaged};
  for (const Settings& network : networks_of(group)) {
    ports.is_complete &= is_intact(network.block());
    for (const Block& port : network.block().children("port")) ports.names.emplace(port.name());
  }
  return ports;
}

NameSet read_only_volumes(const Settings& group) {
  NameSet names;
  for (const Settings& volume : group.children("volume")) {
    if (volume.boolean("read_only")) names.insert(volume.text("name"));
  }
  return names;
}

void check_group(const Settings& group, const Settings& job, Findings& findings) {
  const GroupScope scope{.job = job,
                         .group = group,
                         .tasks = check_unique_labels(group.block(), "task", findings),
                         .ports = declared_ports(group),
                         .volumes = check_unique_labels(group.block(), "volume", findings),
                         .read_only_volumes = read_only_volumes(group)};
  check_policies(scope, findings);
  check_network(scope, findings);
  check_order(scope, findings);
  check_volumes(scope, findings);
  check_services(scope, findings);
  for (const Settings& task : group.children("task")) {
    check_task(task, scope, findings);
    check_task_files(task, scope, findings);
    check_driver(task, scope, findings);
  }
}

}  // namespace

Declared check_unique_labels(const Block& parent, std::string_view field, Findings& findings) {
  Declared declared{.is_complete = !parent.is_damaged};
  for (const Block& block : parent.children(field)) {
    if (block.name().empty()) {
      declared.is_complete = false;
    } else if (!declared.names.emplace(block.name()).second) {
      findings.error(
          block.span_of("name"),
          fmt::format("this {} has a {} \"{}\" already", parent.type->name, field, block.name()),
          "give each a name of its own");
    }
  }
  return declared;
}

void validate(const Block& job, Diagnostics& diagnostics) {
  Findings findings(diagnostics);
  const Settings settings = job_settings(job);
  check_rows(job, findings);
  check_job(settings, findings);
  check_placement(settings, findings);
  for (const Settings& group : settings.children("group")) check_group(group, settings, findings);
  check_runtime_names(settings, findings);
  // Beside an error it would only distract.
  if (!has_errors(diagnostics)) findings.warn_of_idle();
}

}  // namespace jobspec
