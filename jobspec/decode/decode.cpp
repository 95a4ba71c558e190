#include "jobspec/decode/decode.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>

#include "jobspec/decode/block_decoder.hpp"
#include "jobspec/decode/short_forms.hpp"
#include "jobspec/decode/values.hpp"
#include "jobspec/schema/blocks.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

using Kind = Node::Kind;

constexpr std::string_view second_job = "a file holds one job, and this is a second";

const Member* find_in_any_case(const Node& object, const char* key) {
  const auto found = std::ranges::find_if(object.members, [&](const Member& member) {
    return strcasecmp(member.key.c_str(), key) == 0;
  });
  return found == object.members.end() ? nullptr : &*found;
}

void name_by_label(Block& job, const Label& label) {
  for (const std::string_view field : {"name", "id"}) {
    if (job.has(field)) continue;
    job.entry(field).value = {.kind = Kind::string, .span = label.span, .text = label.text};
  }
}

// The one member called "job", among members that may be nothing else.
const Member* find_job(const Node& root, Diagnostics& diagnostics) {
  const Member* job = nullptr;
  bool has_strays = false;
  for (const Member& member : root.members) {
    if (member.key == "job" && job == nullptr) {
      job = &member;
    } else if (member.key == "job") {
      diagnostics.push_back(
          {member.key_span, std::string(second_job), "move it to a file of its own"});
    } else {
      has_strays = true;
      const std::vector<std::string> names{"job", "variable", "variables", "locals"};
      diagnostics.push_back(
          {member.key_span, fmt::format("\"{}\" is not expected outside the job", member.key),
           job_block.find(member.key) != nullptr ? "move it into the job"
                                                 : did_you_mean(member.key, names)});
    }
  }
  if (job == nullptr && !has_strays && !has_errors(diagnostics)) {
    diagnostics.push_back(
        {{root.span.source}, "this file has no job", "`runner job init` writes one to start from"});
  }
  return job;
}

std::optional<Block> decode_hcl_job(const Member& member, Diagnostics& diagnostics) {
  if (!member.is_block) {
    diagnostics.push_back(
        {member.key_span, "job is a block, not an argument", R"(write job "NAME" { … })"});
    return std::nullopt;
  }
  BlockDecoder decoder(Spelling::hcl, diagnostics);
  const bool has_label = decoder.check_labels(member, true);
  Block job = decoder.decode(job_block, member.value, member.key_span);
  if (has_label) name_by_label(job, member.labels.front());
  job.is_damaged |= !has_label;
  return job;
}

// Whether the table is `[job.smoke]`. A job may well be called "migrate" or "update".
bool is_keyed_job(const Node& table) {
  const auto holds_job = [](const Member& member) {
    if (member.value.kind != Kind::object) return false;
    const bool has_tasks = find_member(member.value, "group") != nullptr ||
                           find_member(member.value, "task") != nullptr;
    return has_tasks || job_block.find(member.key) == nullptr;
  };
  return !table.members.empty() && std::ranges::all_of(table.members, holds_job);
}

std::optional<Block> decode_toml_job(const Member& member, Diagnostics& diagnostics) {
  const Node* table = &member.value;
  if (table->kind == Kind::list && !table->items.empty()) {
    if (table->items.size() > 1)
      diagnostics.push_back({table->items[1].span, std::string(second_job)});
    table = &table->items.front();
  }
  if (table->kind != Kind::object) {
    diagnostics.push_back(
        {member.key_span, "job must be a table, not " + describe(*table), "start it with [job]"});
    return std::nullopt;
  }
  BlockDecoder decoder(Spelling::toml, diagnostics);
  if (!is_keyed_job(*table)) return decoder.decode(job_block, *table, member.key_span);

  if (table->members.size() > 1)
    diagnostics.push_back({table->members[1].key_span, std::string(second_job)});
  const Member& keyed = table->members.front();
  Block job = decoder.decode(job_block, keyed.value, keyed.key_span);
  name_by_label(job, {keyed.key, keyed.key_span});
  return job;
}

void warn_of_request_fields(const Node& root, const Member& job, Diagnostics& diagnostics) {
  for (const Member& member : root.members) {
    if (&member == &job || is_zero(member.value)) continue;
    diagnostics.push_back({member.key_span,
                           fmt::format("\"{}\" is outside the job, and is not used", member.key),
                           "", Severity::warning});
  }
}

std::optional<Block> decode_json_job(const Node& root, Diagnostics& diagnostics) {
  const Member* wrapper = find_in_any_case(root, "Job");
  const Node& body = wrapper != nullptr ? wrapper->value : root;
  if (body.kind != Kind::object) {
    diagnostics.push_back({body.span, "a job must be a JSON object, not " + describe(body)});
    return std::nullopt;
  }
  if (wrapper != nullptr) warn_of_request_fields(root, *wrapper, diagnostics);

  const Member* submitted = find_in_any_case(body, "SubmitTime");
  const bool is_inspected = submitted != nullptr && !is_zero(submitted->value);
  Block job = BlockDecoder(is_inspected ? Spelling::inspected : Spelling::json, diagnostics)
                  .decode(job_block, body,
                          wrapper != nullptr ? wrapper->key_span
                                             : Span{body.span.source, body.span.offset, 1});
  // A server has moved the job's update block into the groups, and left zeros behind.
  if (is_inspected) job.erase("update");
  return job;
}

// A name that only repeats the id is left out, so that it follows a new id.
void settle_names(Block& job, Diagnostics& diagnostics) {
  if (!job.has("id") && job.has("name")) {
    Node name = job.entry("name").value;
    job.entry("id").value = std::move(name);
  }
  if (job.text("id") == job.name()) job.erase("name");
  if (!job.has("id") && !job.is_damaged) {
    diagnostics.push_back(
        {job.span, "this job has no name", R"(add name = "…" in TOML, or "ID" in JSON)"});
    job.is_damaged = true;
  }
}

}  // namespace

std::optional<Block> decode_job(const Document& document, Diagnostics& diagnostics) {
  std::optional<Block> job;
  if (document.syntax == Syntax::json) {
    job = decode_json_job(document.root, diagnostics);
  } else if (const Member* member = find_job(document.root, diagnostics)) {
    job = document.syntax == Syntax::hcl ? decode_hcl_job(*member, diagnostics)
                                         : decode_toml_job(*member, diagnostics);
  }
  if (job) {
    limit_names(*job, diagnostics);
    settle_names(*job, diagnostics);
    expand_short_forms(*job, diagnostics);
  }
  return job;
}

std::optional<Block> decode_config(const Block& task, Diagnostics& diagnostics) {
  const BlockType* keys = config_block_of(task.text("driver"));
  if (keys == nullptr) return std::nullopt;
  const Entry* config = task.find("config");
  if (config == nullptr) return Block{.type = keys, .span = task.span};
  return BlockDecoder(Spelling::config, diagnostics).decode(*keys, config->value, config->key_span);
}

}  // namespace jobspec
