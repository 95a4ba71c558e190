#include <fmt/core.h>

#include <stdexcept>

#include "jobspec/decode/block_decoder.hpp"
#include "jobspec/jobspec.hpp"
#include "jobspec/print/json.hpp"
#include "jobspec/print/json_text.hpp"
#include "jobspec/resolve/resolve.hpp"
#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace {

void require_within_limits(const Job& job) {
  long long instances = 0;
  for (const Group& group : job.groups) {
    if (group.count < 0 || group.count > max_group_count) {
      throw std::invalid_argument(fmt::format("a count must be from 0 to {}", max_group_count));
    }
    instances += group.count * std::ssize(group.tasks);
  }
  if (instances <= max_task_instances) return;
  throw std::invalid_argument(fmt::format(
      "job \"{}\" would have more than {} tasks, which is the limit", job.id, max_task_instances));
}

}  // namespace

const Block& written_job(const Job& job) {
  if (!job.written)
    throw std::logic_error(fmt::format("job \"{}\" was not read from any text", job.id));
  return job.written->job;
}

std::string to_stored(const Job& job) {
  return json_text(to_json(written_job(job), JsonDetail::set_fields));
}

Job from_stored(std::string_view json) {
  Diagnostics diagnostics;
  Block job =
      BlockDecoder(Spelling::stored, diagnostics).decode(job_block, parse_own_json(json), {});
  if (!job.has("id")) diagnostics.push_back({{}, "it has no ID"});
  if (!diagnostics.empty()) {
    throw std::runtime_error("the stored job is damaged: " + diagnostics.front().message);
  }
  return resolve(std::move(job));
}

Job with_id(const Job& job, const std::string& id) {
  Block edited = written_job(job);
  edited.set("id", id);
  if (edited.name() == id) edited.erase("name");
  return resolve(std::move(edited));
}

Job with_count(const Job& job, std::string_view group, int count) {
  Block edited = written_job(job);
  for (Block& each : edited.children("group")) {
    if (each.name() != group) continue;
    each.set("count", std::to_string(count));
    Job scaled = resolve(std::move(edited));
    require_within_limits(scaled);
    return scaled;
  }
  throw std::invalid_argument(fmt::format("job \"{}\" has no group \"{}\"", job.id, group));
}

Job without_default_retries(const Job& job) {
  Block edited = written_job(job);
  const bool may_reschedule = job.type == JobType::service || job.type == JobType::batch;
  for (Block& group : edited.children("group")) {
    if (may_reschedule && !edited.has("reschedule") && !group.has("reschedule")) {
      Block& reschedule = group.add_child("reschedule");
      reschedule.set("attempts", "0");
      reschedule.set("unlimited", "false");
    }
    if (group.has("restart")) continue;
    for (Block& task : group.children("task")) {
      if (!task.has("restart")) task.add_child("restart").set("attempts", "0");
    }
  }
  return resolve(std::move(edited));
}

Job child_of(const Job& parent, const std::string& id, const StringMap& meta) {
  Block child = written_job(parent);
  child.set("id", id);
  child.erase("name");
  child.set("ParentID", parent.id);
  // A dispatch of a job that is also periodic is itself periodic.
  if (parent.parameterized) child.set("Dispatched", "true");
  child.erase(parent.parameterized ? "parameterized" : "periodic");
  for (const auto& [key, value] : meta)
    add_member(child.entry("meta").value, key, text_node(value));
  return resolve(std::move(child));
}

}  // namespace jobspec
