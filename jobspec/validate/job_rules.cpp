#include <fmt/core.h>

#include <algorithm>

#include "jobspec/cron/cron.hpp"
#include "jobspec/resolve/resolve.hpp"
#include "jobspec/schema/blocks.hpp"
#include "jobspec/validate/rules.hpp"

namespace jobspec {
namespace {

void check_id(const Block& job, Findings& findings) {
  const Entry* id = job.find("id");
  if (id == nullptr || id->value.kind == Node::Kind::invalid) return;
  const std::string& text = id->value.text;
  const auto is_blank = [](unsigned char c) { return c != '\0' && c <= ' '; };
  if (text.empty()) {
    findings.error(job.span_of("id"), "a job's name may not be empty");
  } else if (std::ranges::any_of(text, is_blank)) {
    findings.error(job.span_of("id"), fmt::format("the job's id \"{}\" holds a space", text),
                   "use - or _ instead");
  }
}

void check_datacenters(const Settings& job, Findings& findings) {
  const Node* datacenters = job.written("datacenters");
  if (datacenters == nullptr) return;
  for (const Node& name : datacenters->items) {
    if (name.text.empty()) findings.error(name.span, "a datacenter's name may not be empty");
  }
}

void check_cron(const Node& expression, Findings& findings) {
  if (const auto cause = cron::why_invalid(expression.text)) {
    findings.error(expression.span,
                   fmt::format("\"{}\" is no cron expression: {}", expression.text, *cause),
                   R"(write it like "30 2 * * *" (minute, hour, day, month, weekday) or "@daily")");
  } else if (cron::never_fires(expression.text, std::chrono::system_clock::now())) {
    findings.warn(expression.span,
                  fmt::format("\"{}\" never fires: no date to come matches it", expression.text));
  }
}

void check_periodic(const Settings& periodic, Findings& findings) {
  if (!periodic.is_written()) return;
  const bool has_cron = !periodic.text("cron").empty();
  if (has_cron) check_cron(*periodic.written("cron"), findings);
  if (const Node* crons = periodic.written("crons")) {
    for (const Node& expression : crons->items) check_cron(expression, findings);
    if (has_cron) {
      findings.error(later_of(periodic.span_of("cron"), periodic.span_of("crons")),
                     "cron and crons may not both be set", "put every expression in crons");
    }
  } else if (!has_cron && periodic.boolean("enabled") && is_intact(periodic.block())) {
    findings.error(periodic.block().span, "this periodic block has no crons",
                   R"(add, say, crons = ["@daily"])");
  }
  if (const std::string zone = periodic.text("time_zone"); !cron::is_time_zone(zone)) {
    findings.error(periodic.span_of("time_zone"),
                   fmt::format("time_zone \"{}\" is not known on this host", zone),
                   R"(write it like "Europe/Berlin"; the zones come from the tzdata package)");
  }
}

void check_parameterized(const Settings& parameterized, Findings& findings) {
  const Node* optional = parameterized.written("meta_optional");
  if (optional == nullptr) return;
  const Strings listed = parameterized.texts("meta_required");
  const NameSet required(listed.begin(), listed.end());
  for (const Node& key : optional->items) {
    if (!required.contains(key.text)) continue;
    findings.error(key.span,
                   fmt::format("\"{}\" is in both meta_required and meta_optional", key.text));
  }
}

void check_launchers(const Settings& job, Findings& findings) {
  for (const std::string_view launcher : {"periodic", "parameterized"}) {
    if (job.is_batch() || !job.block().has(launcher) || !has_known_type(job)) continue;
    findings.error(job.span_of(launcher),
                   fmt::format("only a batch or sysbatch job may be {}, and this is a {} job",
                               launcher, job.job_type()),
                   R"(set type = "batch")");
  }
  check_periodic(job.child("periodic"), findings);
  check_parameterized(job.child("parameterized"), findings);
}

void check_size(const Settings& job, Findings& findings) {
  long long instances = 0;
  for (const Settings& group : job.children("group")) {
    const int count = resolve_count(group);
    if (count > max_group_count) {
      if (group.sets("count")) continue;  // Its row has said so.
      findings.error(
          group.child("scaling").span_of("min"),
          fmt::format("scaling.min stands in for count, so it may be at most {}", max_group_count));
      continue;
    }
    instances += std::max(count, 1) * std::ssize(group.block().children("task"));
    if (instances <= max_task_instances) continue;
    findings.error(
        group.span_of("count"),
        fmt::format("this job has more than {} tasks, which is the limit", max_task_instances),
        "each task counts as often as its group's count");
    return;
  }
}

}  // namespace

bool has_known_type(const Settings& job) {
  const Entry* type = job.block().find("type");
  if (type == nullptr) return !job.block().is_damaged;
  return type->value.kind != Node::Kind::invalid && type->field->allows(job.job_type());
}

void check_job(const Settings& job, Findings& findings) {
  const Block& block = job.block();
  check_id(block, findings);
  check_datacenters(job, findings);
  check_launchers(job, findings);
  check_size(job, findings);
  check_unique_labels(block, "group", findings);
  if (!block.has("group") && !block.is_damaged) {
    findings.error(block.span, "this job has no group and no task");
  }
}

}  // namespace jobspec
