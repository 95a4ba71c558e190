#include "jobspec/additions.hpp"

#include <fmt/core.h>

#include "jobspec/decode/decode.hpp"
#include "jobspec/runtime_names.hpp"
#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace {

using Additions = std::vector<Addition>;

// A script reads these from its environment, so they count with or without braces.
void find_runner_names(const Node& value, Additions& found) {
  for (const Node& item : value.items) find_runner_names(item, found);
  for (const Member& member : value.members) find_runner_names(member.value, found);
  for (const std::string_view name : fixed_runtime_names) {
    if (name.starts_with("RUNNER_") && value.text.find(name) != std::string::npos) {
      found.push_back({std::string(name), value.span});
    }
  }
}

void find_in_config(const Block& task, Additions& found) {
  Diagnostics reported_by_validation;
  const std::optional<Block> config = decode_config(task, reported_by_validation);
  if (!config) return;
  for (const Entry& entry : config->entries) {
    if (entry.field->role == Role::addition) {
      found.push_back({fmt::format("config.{}", entry.field->name), entry.key_span});
    }
  }
  const std::string_view folder = config->text("work_dir");
  const bool is_relative = !folder.empty() && !folder.starts_with('/') && !folder.starts_with("${");
  if (is_relative && task.text("driver") != "docker") {
    found.push_back({"a relative work_dir", config->span_of("work_dir")});
  }
}

void find_additions(const Block& block, Additions& found) {
  for (const Entry& entry : block.entries) {
    if (entry.field->role == Role::addition) {
      const std::string owner =
          block.type == &task_block ? "" : fmt::format("{}.", block.type->name);
      found.push_back({owner + std::string(entry.field->name), entry.key_span});
    }
    find_runner_names(entry.value, found);
    for (const Block& child : entry.blocks) find_additions(child, found);
  }
  if (block.type == &task_block) find_in_config(block, found);
}

}  // namespace

std::vector<Addition> additions_used(const Job& job) {
  Additions found;
  find_additions(written_job(job), found);
  return found;
}

}  // namespace jobspec
