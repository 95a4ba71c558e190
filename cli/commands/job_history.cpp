#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/screens/diff_screen.hpp"
#include "cli/views/json.hpp"

namespace cli {
namespace {

// From the version before, if that is still kept.
std::string diff_to(store::Store& store, const model::JobVersion& version) {
  const auto before = store.version(version.spec->id, version.number - 1);
  if (!before) return "";
  return diff_screen(jobspec::diff(before->spec.get(), *version.spec), {}, false);
}

int job_history(const Arguments& arguments) {
  arguments.forbid_with("json", {"p"});
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands[0]);
  const std::optional<long long> only = arguments.number("version");
  const std::vector<model::JobVersion> versions =
      only ? std::vector{find_version(store, job.id, *only)} : store.versions(job.id);
  if (arguments.has("json")) {
    print(history_json(job, versions));
    return 0;
  }
  std::vector<VersionView> views;
  views.reserve(versions.size());
  for (const model::JobVersion& version : versions) {
    views.push_back({version.number, version.is_stable, version.submitted_at,
                     arguments.has("p") ? diff_to(store, version) : ""});
  }
  print(history_screen(views));
  return 0;
}

int job_inspect(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands[0]);
  const model::JobVersion version =
      find_version(store, job.id, arguments.number("version").value_or(job.version));
  print(arguments.has("json") ? job_json(job, version) : inspect_json(job, version));
  return 0;
}

}  // namespace

void add_history_commands(Commands& commands) {
  commands.push_back({.name = "job history",
                      .summary = "List a job's versions, newest first",
                      .operands = {job_operand},
                      .flags = {json_flag,
                                {"p", "", "Show what each version changed"},
                                {"version", "N", "Show only this version"}},
                      .run = job_history});
  commands.push_back({.name = "job inspect",
                      .summary = "Print a submitted job as JSON, with its defaults filled in",
                      .operands = {job_operand},
                      .flags = {{"json", "", "Print the job alone, not inside {\"Job\": ...}"},
                                {"version", "N", "Print this version, not the current one"}},
                      .run = job_inspect});
}

}  // namespace cli
