#include "jobspec/resolve/canonical.hpp"

#include "jobspec/resolve/settings.hpp"
#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace {

// Gives `block` this child even if the file has none, with whatever it lacks taken from `parent`'s.
void spell_out(Block& block, std::string_view field, const Block* parent = nullptr) {
  Block& child = block.has(field) ? block.children(field).front() : block.add_child(field);
  const Block* inherited = parent != nullptr ? parent->child(field) : nullptr;
  if (inherited == nullptr) return;
  for (const Entry& entry : inherited->entries) {
    if (!child.has(entry.field->name)) child.entries.push_back(entry);
  }
}

void fill_defaults(Block& block, std::string_view job_type) {
  for (const Field& field : block.type->fields) {
    if (field.name == "change_signal" && block.text("change_mode") != "signal") continue;
    const std::string_view value = field.default_for(job_type);
    if (!value.empty() && !block.has(field.name)) block.set(field.name, value);
  }
  for (Entry& entry : block.entries) {
    for (Block& child : entry.blocks) fill_defaults(child, job_type);
  }
}

void name_services(Block& owner, const std::vector<Service>& services) {
  const Service* service = services.data();
  for (Block& block : owner.children("service")) {
    block.set("name", service->name);
    const Check* check = service->checks.data();
    for (Block& check_block : block.children("check")) {
      check_block.set("name", check->name);
      check_block.set("on_update", check->on_update);
      if (block.has("check_restart")) spell_out(check_block, "check_restart", &block);
      ++check;
    }
    ++service;
  }
}

void spell_out_task(Block& block, const Task& task, const Block& group) {
  spell_out(block, "restart", &group);
  spell_out(block, "logs");
  spell_out(block, "resources");
  block.children("resources").front().set("cpu", std::to_string(task.resources.cpu_mhz));
  name_services(block, task.services);
  const Artifact* artifact = task.artifacts.data();
  for (Block& each : block.children("artifact")) each.set("destination", (artifact++)->destination);
}

void spell_out_group(Block& block, const Group& group, const Settings& job) {
  block.set("count", std::to_string(group.count));
  spell_out(block, "restart");
  spell_out(block, "ephemeral_disk");
  if (!job.is_system()) spell_out(block, "reschedule", &job.block());
  if (!job.is_batch()) spell_out(block, "update", &job.block());
  name_services(block, group.services);
  const Task* task = group.tasks.data();
  for (Block& each : block.children("task")) spell_out_task(each, *task++, block);
}

}  // namespace

Block canonical(const Job& job) {
  const Settings written = job_settings(written_job(job));
  Block block = written.block();
  block.set("name", job.name);
  const Group* group = job.groups.data();
  for (Block& each : block.children("group")) spell_out_group(each, *group++, written);
  block.erase("reschedule");
  fill_defaults(block, written.job_type());
  return block;
}

}  // namespace jobspec
