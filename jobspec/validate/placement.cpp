#include <fmt/core.h>

#include "jobspec/schema/blocks.hpp"
#include "jobspec/validate/rules.hpp"

// These blocks do nothing here, but a file that passes should pass in a cluster too.
namespace jobspec {
namespace {

NameSet operators_of(const Block& rule) {
  NameSet names{"=", "==", "is", "!=", "not", "<", "<=", ">", ">="};
  for (const Field& field : rule.type->fields) {
    if (field.json.empty()) names.emplace(field.name);
  }
  return names;
}

void check_placement_rule(const Settings& rule, const Block& owner, Findings& findings) {
  const Block& block = rule.block();
  if (!is_intact(block)) return;
  const std::string name = rule.text("operator");
  const bool takes_no_value = name.starts_with("distinct_") || name.ends_with("_set");
  if (const NameSet known = operators_of(block); !known.contains(name)) {
    findings.error(block.span_of("operator"),
                   fmt::format("unknown {} operator \"{}\"", block.type->name, name),
                   findings.suggest(name, known));
  } else if (name.starts_with("distinct_") && owner.type == &task_block) {
    findings.error(block.span, fmt::format("{} belongs in a job or a group, not in a task", name));
  } else if (!block.has("attribute") && name != "distinct_hosts") {
    findings.error(block.span, fmt::format("this {} has no attribute", block.type->name));
  } else if (!block.has("value") && !takes_no_value) {
    findings.error(block.span, fmt::format("this {} has no value", block.type->name));
  } else if (name == "regexp") {
    check_regular_expression(block, "value", findings);
  }
  if (block.text("weight") == "0") findings.error(block.span_of("weight"), "weight may not be 0");
}

}  // namespace

void check_placement(const Settings& owner, Findings& findings) {
  const Block& block = owner.block();
  for (const std::string_view kind : {"constraint", "affinity"}) {
    for (const Settings& rule : owner.children(kind)) check_placement_rule(rule, block, findings);
  }
  for (const std::string_view preference : {"affinity", "spread"}) {
    if (owner.job_type() != "system" || !block.has(preference)) continue;
    findings.error(block.span_of(preference),
                   fmt::format("a system job runs on every host, so it takes no {}", preference));
  }
  for (const std::string_view part : {"group", "task"}) {
    for (const Settings& child : owner.children(part)) check_placement(child, findings);
  }
}

}  // namespace jobspec
