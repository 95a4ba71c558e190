#include <fmt/core.h>

#include <climits>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "control/client.hpp"
#include "jobspec/jobspec.hpp"
#include "jobspec/support/text.hpp"
#include "os/environment.hpp"

// The commands that roll out a version with no file at hand.
namespace cli {
namespace {

constexpr int rollout_failed = 2;

int report_failed_rollout(const std::string& job_id, const std::optional<model::Cause>& cause) {
  report_error(fmt::format("job \"{0}\" did not come up: {1}\nSee `runner job status {0}`.", job_id,
                           cause ? cause->message : "it was stopped"));
  return rollout_failed;
}

enum class Canaries { may_wait, were_promoted };

int await_rollout(control::Client& client, const std::string& job_id, Canaries canaries) {
  while (true) {
    const control::Progress progress = client.await_news();
    if (progress.setback) return report_failed_rollout(job_id, progress.setback);
    if (progress.verdict) {
      if (progress.verdict->outcome == model::Outcome::complete) return 0;
      return report_failed_rollout(job_id, progress.verdict->cause);
    }
    if (progress.awaits_promotion) {
      say(fmt::format("{} canaries wait for `runner job promote {}`.",
                      canaries == Canaries::may_wait ? "Its" : "Other groups'", job_id));
      return 0;
    }
    if (progress.is_up) {
      say(fmt::format("Version {} of job \"{}\" is up.", progress.job_version, job_id));
      return 0;
    }
    if (progress.is_dormant) return 0;
  }
}

// It is refused if somebody else has submitted a version since `job` was read.
int roll_out(store::Store& store, const model::JobState& job, const jobspec::Job& spec,
             const Arguments& arguments) {
  model::RunOptions options = job.options;
  // These belonged to the one `job run` that was given them.
  options.output_dir.clear();
  options.timeout.reset();
  control::Client client(store.data_dir(), job.id);
  const control::Accepted accepted =
      client.ask(model::request::Submit{.job = jobspec::to_stored(spec),
                                        .options = std::move(options),
                                        .keeps_options = true,
                                        .environment = os::current_environment(),
                                        .expected_index = job.version + 1});
  for (const std::string& note : accepted.notes) say(note);
  if (!accepted.changed) {
    say(fmt::format("Job \"{}\" is unchanged.", job.id));
    return 0;
  }
  say(fmt::format("Version {} of job \"{}\" is submitted.", accepted.job_version, job.id));
  if (arguments.has("detach") || spec.is_batch() || spec.is_parent()) return 0;
  return await_rollout(client, job.id, Canaries::may_wait);
}

long long count_from(const std::string& text, std::string_view what) {
  const std::optional<long long> number = jobspec::parse_integer(text);
  if (number && *number >= 0 && *number <= INT_MAX) return *number;
  throw std::runtime_error(
      fmt::format("{} must be a whole number of 0 or more, not \"{}\"", what, text));
}

int job_start(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands[0]);
  return roll_out(store, job, job.spec(), arguments);
}

int job_revert(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands[0]);
  const model::JobVersion version =
      find_version(store, job.id, count_from(arguments.operands[1], "VERSION"));
  if (version.number == job.version) {
    throw std::runtime_error(
        fmt::format("{} is the current version of job \"{}\"", job.version, job.id));
  }
  return roll_out(store, job, *version.spec, arguments);
}

const jobspec::Group& group_to_scale(const jobspec::Job& spec, const Arguments& arguments) {
  if (arguments.operands.size() == 3) return find_group(spec, arguments.operands[1]);
  if (spec.groups.size() == 1) return spec.groups.front();
  throw std::runtime_error(fmt::format(
      "job \"{0}\" has more than one group; name one, as in `runner job scale {0} {1} {2}`",
      spec.id, spec.groups.front().name, arguments.operands.back()));
}

int job_scale(const Arguments& arguments) {
  const auto count = static_cast<int>(count_from(arguments.operands.back(), "COUNT"));
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands[0]);
  const jobspec::Job& spec = job.spec();
  // A service that was scaled to nothing has finished, yet only scaling can bring it back.
  if (job.stop || spec.is_batch()) require_live(job);
  if (count > 1 &&
      (spec.type == jobspec::JobType::system || spec.type == jobspec::JobType::sysbatch)) {
    throw std::runtime_error(fmt::format("a {} job's count is 0 or 1", name_of(spec.type)));
  }
  const std::string& group = group_to_scale(spec, arguments).name;
  return roll_out(store, job, jobspec::with_count(spec, group, count), arguments);
}

int job_promote(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands[0]);
  require_live(job);
  model::request::Promote request;
  for (const std::string& name : arguments.values("group")) {
    request.groups.push_back(find_group(job.spec(), name).name);
  }
  control::Client client(store.data_dir(), job.id);
  client.ask(std::move(request));
  say(fmt::format("The canaries of job \"{}\" are promoted.", job.id));
  return arguments.has("detach") ? 0 : await_rollout(client, job.id, Canaries::were_promoted);
}

}  // namespace

void add_update_commands(Commands& commands) {
  const Flag detach{"detach", "", "Do not wait until the job is up"};
  commands.push_back(
      {.name = "job start",
       .summary = "Start a job again that has stopped or finished",
       .description = "It runs the latest version. Host tasks get this command's environment.",
       .operands = {job_operand},
       .flags = {detach},
       .run = job_start});
  commands.push_back({.name = "job revert",
                      .summary = "Submit an earlier version of a job as its next one",
                      .operands = {job_operand, {"VERSION"}},
                      .flags = {detach},
                      .run = job_revert});
  commands.push_back({.name = "job scale",
                      .summary = "Change the count of one of a job's groups",
                      .operands = {job_operand,
                                   {"GROUP", Operand::Kind::text, Operand::Count::optional},
                                   {"COUNT"}},
                      .flags = {detach},
                      .run = job_scale});
  commands.push_back({.name = "job promote",
                      .summary = "Promote a deployment's canaries, so that its update goes on",
                      .operands = {job_operand},
                      .flags = {detach, {"group", "GROUP", "Promote only this group", true}},
                      .run = job_promote});
}

}  // namespace cli
