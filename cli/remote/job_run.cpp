#include <fmt/core.h>

#include "cli/attach/submission.hpp"
#include "cli/job_file.hpp"
#include "cli/output.hpp"
#include "cli/remote/commands.hpp"
#include "cli/remote/options.hpp"
#include "cli/remote/session.hpp"
#include "cli/reports/event_line.hpp"
#include "cli/reports/text.hpp"
#include "jobspec/additions.hpp"
#include "jobspec/parse.hpp"
#include "jobspec/written.hpp"
#include "model/verdict.hpp"

namespace cli::remote {
namespace {

// The rules of one host do not apply, so Nomad is left to judge all but names and types.
std::optional<jobspec::Job> load_for_a_cluster(const Arguments& arguments) {
  jobspec::Loaded loaded = jobspec::parse(arguments.operands.at(0), read_options(arguments));
  if (loaded.job) {
    for (const jobspec::Addition& addition : jobspec::additions_used(*loaded.job)) {
      loaded.diagnostics.push_back(
          {addition.span, addition.name + " is runner's addition, which Nomad does not have",
           "remove it, or run without -address"});
    }
  }
  print_error(jobspec::render(loaded.diagnostics));
  if (!loaded.job || jobspec::has_errors(loaded.diagnostics)) return std::nullopt;
  return job_to_run(arguments, std::move(*loaded.job));
}

// Nomad would put the job where the file says, whatever the request does.
void follow_the_file(const jobspec::Job& job, const Arguments& arguments, std::string_view field,
                     std::string& chosen) {
  const std::string_view written = written_job(job).text(field);
  if (written.empty()) return;
  if (arguments.has(field) && chosen != written) {
    throw std::runtime_error(
        fmt::format(R"(-{0} is "{1}", but the file's {0} is "{2}")", field, chosen, written));
  }
  chosen = written;
}

bool is_attached(const Arguments& arguments, const jobspec::Job& job) {
  if (arguments.has("attach") && job.is_parent()) {
    throw std::runtime_error("with -address, -attach cannot follow a job that launches children");
  }
  const bool stays =
      arguments.has("attach") || (job.is_batch() && !job.is_parent() && !arguments.has("detach"));
  if (arguments.has("timeout") && !stays) {
    throw std::runtime_error(
        "with -address, -timeout needs an attached run, since Nomad keeps no deadline");
  }
  return stays;
}

// Gives what kept the job from being placed, if anything.
std::string await_placement(const Cluster& cluster, const jobspec::Job& job,
                            const control::Accepted& accepted) {
  Outlook outlook;
  keep_looking(cluster, job_path(job.id, "evaluations"), std::chrono::seconds(10), [&] {
    outlook = Outlook::read(cluster, job.id);
    return outlook.evaluation(accepted.eval_id)["Status"].text() != "pending";
  });
  return outlook.why_unplaced(accepted);
}

int report_registration(const Cluster& cluster, const Arguments& arguments, const jobspec::Job& job,
                        const control::Accepted& accepted) {
  for (const std::string& note : accepted.notes) print_error("==> " + as_text(note) + '\n');
  const std::string evaluation =
      accepted.eval_id.empty() ? "" : "Evaluation ID: " + as_text(accepted.eval_id) + '\n';
  print(arguments.has("json") ? registration_line(job.id, accepted)
                              : "Job registration successful\n" + evaluation);
  if (accepted.eval_id.empty()) return 0;
  try {
    const std::string why = await_placement(cluster, job, accepted);
    if (why.empty()) return 0;
    report_error(fmt::format("job \"{}\" is registered, but {}", job.id, why));
  } catch (const Failure& failure) {
    report_error(failure.what());
  }
  return model::failure_exit_code;
}

int submit_and_follow(const Cluster& cluster, const Arguments& arguments, const jobspec::Job& job) {
  const Session::Settings settings{.is_attached = is_attached(arguments, job),
                                   .is_json = arguments.has("json"),
                                   .is_verbose = arguments.has("verbose"),
                                   .timeout = arguments.duration("timeout")};
  const std::optional<long long> expected_index = arguments.number("check-index");
  const Before before = look_before(cluster, job.id);
  if (arguments.has("detach") || job.is_parent()) {
    return report_registration(cluster, arguments, job,
                               submit(cluster, job, before, expected_index));
  }
  Session session(cluster, job, settings);
  return session.follow(before, submit(cluster, job, before, expected_index));
}

}  // namespace

int job_run(const Arguments& arguments) {
  arguments.forbid_with("address", {"ci", "stop-timeout", "output-dir", "owner", "in-place",
                                    "watch", "volume", "publish-ip", "output"});
  check_run_flags(arguments);
  Connection connection = connection_from(arguments);
  const std::optional<jobspec::Job> job = load_for_a_cluster(arguments);
  if (!job) return 1;
  follow_the_file(*job, arguments, "namespace", connection.name_space);
  follow_the_file(*job, arguments, "region", connection.region);
  const Cluster cluster(std::move(connection));
  cluster.require_one_namespace();
  try {
    return submit_and_follow(cluster, arguments, *job);
  } catch (const Unconfirmed& doubt) {
    report_error(doubt.what());
    return model::failure_exit_code;  // 1 would promise that nothing was started.
  } catch (const Failure& failure) {
    throw std::runtime_error(
        fmt::format("cannot submit {}: {}", arguments.operands.at(0), failure.what()));
  }
}

}  // namespace cli::remote
