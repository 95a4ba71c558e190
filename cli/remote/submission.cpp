#include "cli/remote/submission.hpp"

#include <fmt/core.h>

#include "jobspec/print/json.hpp"
#include "jobspec/print/json_text.hpp"
#include "jobspec/support/text.hpp"

namespace cli::remote {
namespace {

std::string registration(const jobspec::Job& job, std::optional<long long> expected_index) {
  using Kind = jobspec::Node::Kind;
  jobspec::Node body;
  add_member(body, "Job", to_json(written_job(job), jobspec::JsonDetail::every_field));
  if (expected_index) {
    add_member(body, "EnforceIndex", make_node(Kind::boolean, "true"));
    add_member(body, "JobModifyIndex", make_node(Kind::number, std::to_string(*expected_index)));
  }
  return json_text(body);
}

// Others may have changed the job since, so its current version need not be the one registered.
int version_at(const Cluster& cluster, const std::string& job_id, std::int64_t index) {
  const Json job = cluster.get(job_path(job_id));
  if (job["JobModifyIndex"].number() <= index) return job["Version"].count();
  for (const Json& version : cluster.get(job_path(job_id, "versions"))["Versions"].items()) {
    if (version["JobModifyIndex"].number() <= index) return version["Version"].count();
  }
  return job["Version"].count();
}

control::Accepted register_once(const Cluster& cluster, const jobspec::Job& job,
                                std::optional<long long> expected_index) {
  Json reply;
  try {
    reply = cluster.put("jobs", registration(job, expected_index));
    if (reply["JobModifyIndex"].is_null()) throw Failure(0, "the reply is not Nomad's");
    const std::string warnings(jobspec::trim(reply["Warnings"].text()));
    return {.eval_id = reply["EvalID"].text(),
            .job_version = version_at(cluster, job.id, reply["JobModifyIndex"].number()),
            .notes = warnings.empty() ? jobspec::Strings() : jobspec::Strings{warnings}};
  } catch (const Failure& failure) {
    if (reply.is_null() && failure.is_refusal()) throw;
    throw Unconfirmed(fmt::format("{}\nThe job may be running; see `runner job status {} {}`.",
                                  failure.what(), cluster.flags(), job.id));
  }
}

}  // namespace

Before look_before(const Cluster& cluster, const std::string& job_id) {
  Before before{.job = cluster.find(job_path(job_id))};
  before.allocs = allocs_of(cluster, job_id);  // A purged job may have left some.
  return before;
}

control::Accepted submit(const Cluster& cluster, const jobspec::Job& job, const Before& before,
                         std::optional<long long> expected_index) {
  const bool was_dead = before.job["Status"].text() == "dead";
  control::Accepted accepted = register_once(cluster, job, expected_index);
  accepted.changed = accepted.job_version != before.job["Version"].count();
  if (was_dead && job.type == jobspec::JobType::sysbatch) {
    accepted.notes.push_back(fmt::format(
        "Nomad passes over nodes that have run these tasks, until `runner job stop -purge {} {}`.",
        cluster.flags(), job.id));
  } else if (was_dead && !accepted.changed) {
    // To Nomad, the work of this version is done. A stop makes the next one new.
    cluster.remove(job_path(job.id));
    accepted = register_once(cluster, job, std::nullopt);
  }
  accepted.began_life = was_dead || before.job.is_null();
  return accepted;
}

}  // namespace cli::remote
