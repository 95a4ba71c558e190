#include <fmt/core.h>

#include <set>

#include "scheduler/steps.hpp"

namespace scheduler {
namespace {

using model::request::Submit;

std::string kind_of(const jobspec::Job& spec) {
  return fmt::format("{}{}{}", spec.periodic ? "periodic " : "",
                     spec.parameterized ? "parameterized " : "", name_of(spec.type));
}

void check_index(const JobState& job, const Submit& request) {
  const int index = job.exists() ? job.version + 1 : 0;
  if (request.expected_index.value_or(index) == index) return;
  throw Refusal(job.exists() ? fmt::format("job \"{}\" has changed: its modify index is {}, not {}",
                                           job.id, index, request.expected_index.value_or(0))
                             : fmt::format("job \"{}\" does not exist", job.id));
}

void check_update(const JobState& job, const Submit& request, const jobspec::Job& spec) {
  const bool is_from_elsewhere = request.options.job_dir != job.options.job_dir;
  if (is_from_elsewhere && !request.is_renamed && !request.keeps_options) {
    throw Refusal(fmt::format(
        "job \"{}\" is already running from another folder, {}: stop it first, or run this one "
        "under another id with -name",
        job.id, job.options.job_dir));
  }
  if (kind_of(spec) != kind_of(job.spec())) {
    throw Refusal(
        fmt::format("job \"{}\" is running as a {} job: stop it before making it a {} job", job.id,
                    kind_of(job.spec()), kind_of(spec)));
  }
}

void begin_life(JobState& job, Turn& turn) {
  std::ranges::move(job.allocs, std::back_inserter(turn.retired));
  job.allocs.clear();
  static_cast<model::JobHead&>(job) = {.id = job.id,
                                       .version = job.version,
                                       .life_began_at = turn.now.wall,
                                       .steady_offset = job.steady_offset,
                                       .boot_id = job.boot_id,
                                       .recent_requests = job.recent_requests};
}

// What an earlier command asked for stands, unless this one says otherwise.
void take_options(JobState& job, model::RunOptions options, Turn& turn) {
  if (options.timeout) job.timeout_at = turn.after(*options.timeout);
  if (!options.timeout) options.timeout = job.options.timeout;
  if (!options.stop_timeout) options.stop_timeout = job.options.stop_timeout;
  if (options.output_dir.empty()) options.output_dir = job.options.output_dir;
  if (options.publish_ip.empty()) options.publish_ip = job.options.publish_ip;
  options.volumes.merge(job.options.volumes);
  job.options = std::move(options);
}

// What a failed deployment lacked may have been outside the file.
jobspec::Strings deploy_again(JobState& job, bool in_place, Turn& turn) {
  begin_deployment(job, turn);
  for (Alloc& alloc : job.allocs) {
    if (alloc.health.is_canary && !alloc.wind_down) join_deployment(job, alloc, turn);
  }
  return update_in_place(job, in_place, turn);
}

}  // namespace

bool is_ending(const JobState& job) {
  if (!job.exists()) return false;
  return job.verdict ? !job.is_wrapped_up : job.stop || job.is_suspending;
}

void add_version(JobState& job, const std::shared_ptr<const jobspec::Job>& spec, Turn& turn) {
  job.version = job.exists() ? job.version + 1 : 0;
  job.versions[job.version] = {job.version, spec, turn.now.wall};
  job.eval_id = turn.random.id();
  begin_deployment(job, turn);
  plan_next_launch(job, turn);
}

Submitted submit(JobState& job, const Submit& request,
                 const std::shared_ptr<const jobspec::Job>& spec, Turn& turn) {
  if (request.only_if_new && job.exists()) return {};
  check_index(job, request);
  const bool is_live = job.exists() && !job.verdict;
  if (is_live) check_update(job, request, *spec);
  const bool is_same = job.exists() && !job.stop && job.versions.at(job.version).spec == spec;

  Submitted result{.began_life = !is_live, .changed = !is_live || !is_same};
  if (!is_live) begin_life(job, turn);
  if (!is_live || !request.keeps_options) take_options(job, request.options, turn);
  job.setback.reset();
  if (!is_same) {
    add_version(job, spec, turn);
    result.notes = update_in_place(job, request.in_place, turn);
  } else if (!is_live) {
    job.eval_id = turn.random.id();
    begin_deployment(job, turn);
    plan_next_launch(job, turn);
  } else if (has_deployment_failed(job) && !request.keeps_options) {
    result.changed = true;
    result.notes = deploy_again(job, request.in_place, turn);
  }
  // Whoever runs the file again wants to see it tried now, not after a reschedule delay.
  for (Alloc& alloc : job.allocs) {
    if (!is_wanted(alloc) || !alloc.cause || request.keeps_options || job.spec().is_batch())
      continue;
    stop_alloc(job, alloc, "alloc is being replaced because its job was run again", {}, turn);
  }
  add_owner(job, request.owner, turn);
  return result;
}

void forget_unused_versions(JobState& job) {
  if (job.versions.size() <= 1) return;
  std::set<int> used{job.version};
  for (const Alloc& alloc : job.allocs) used.insert(alloc.job_version);
  for (auto version = job.versions.rbegin(); version != job.versions.rend(); ++version) {
    if (!version->second.is_stable) continue;
    used.insert(version->first);
    break;
  }
  std::erase_if(job.versions, [&](const auto& version) { return !used.contains(version.first); });
}

}  // namespace scheduler
