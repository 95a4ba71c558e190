#include "cli/commands/job_stop.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/remote/commands.hpp"
#include "control/client.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/terminal.hpp"

namespace cli {
namespace {

constexpr auto longest_silence = std::chrono::seconds(1);

struct StoppingJob {
  std::string id;
  control::Client client;
  std::vector<model::Alloc> purged_allocs;
};

bool is_stop_confirmed(const std::string& job_id) {
  print_error(fmt::format("Stop job \"{}\"? [y/N] ", jobspec::printable(job_id)));
  std::array<char, 256> answer{};
  return os::read_some(STDIN_FILENO, answer) > 0 && (answer[0] == 'y' || answer[0] == 'Y');
}

std::string running_tasks(store::Store& store, const std::string& job_id) {
  const std::optional<model::JobState> job = store.job(job_id);
  if (!job) return "";
  std::set<std::string> names;
  for (const model::Alloc& alloc : job->allocs) {
    for (const model::TaskState& task : alloc.tasks) {
      if (task.has_run()) names.insert('"' + task.name + '"');
    }
  }
  return jobspec::join(jobspec::Strings(names.begin(), names.end()), ", ");
}

// Gives what the supervisor could not do, if anything.
std::string await_verdict(store::Store& store, StoppingJob& job, bool is_forced) {
  std::string fault;
  std::string awaited;
  while (true) {
    if (std::optional<control::Progress> progress = job.client.news()) {
      if (progress->verdict) return std::move(progress->fault);
      if (!progress->fault.empty() && progress->fault != fault) report_warning(progress->fault);
      fault = std::move(progress->fault);
    }
    if (os::wait_readable({job.client.fd()}, longest_silence)) continue;
    // While there is a fault, the stored state may be out of date.
    const std::string tasks = is_forced || !fault.empty() ? "" : running_tasks(store, job.id);
    if (std::exchange(awaited, tasks) != tasks && !tasks.empty()) {
      say(fmt::format("Waiting for {} to end. To kill what is left: runner job stop -force {}",
                      tasks, job.id));
    }
    os::wait_readable({job.client.fd()});
  }
}

void report_what_is_left(store::Store& store, const StoppingJob& job) {
  for (const model::Alloc& alloc : job.purged_allocs) {
    const std::string folder = store.data_dir().alloc_folder(alloc.id);
    if (!os::exists(folder)) continue;
    report_warning(fmt::format("cannot remove {}; `runner system gc` tries again", folder));
  }
  for (const store::JobSummary& child : children_of(store, job.id)) {
    if (child.status.starts_with("dead")) continue;
    const std::optional<model::JobState> state = store.job(child.id);
    if (!state || state->verdict) continue;
    say(fmt::format("Its child \"{}\" {}.", child.id,
                    state->owners.empty() ? "runs on" : "is left to its owner"));
  }
}

int job_stop(const Arguments& arguments) {
  if (remote::is_chosen(arguments)) return remote::job_stop(arguments);
  store::Store store = open_store(arguments);
  const bool purges = arguments.has("purge");
  const bool is_forced = arguments.has("force");
  std::vector<StoppingJob> jobs;
  const auto find_id = [&](const std::string& typed) { return find_job_id(store, typed); };
  for (const std::string& id : jobs_to_stop(arguments, find_id)) {
    jobs.push_back({id, control::Client(store.data_dir(), id)});
    if (purges) jobs.back().purged_allocs = store.allocs_of(id);
    jobs.back().client.ask(
        model::request::Stop{.reason = "it was stopped by `runner job stop`",
                             .purge = purges,
                             .no_shutdown_delay = arguments.has("no-shutdown-delay"),
                             .force = is_forced});
  }
  int exit_code = 0;
  for (StoppingJob& job : jobs) {
    if (arguments.has("detach")) {
      say(fmt::format("Job \"{}\" is stopping.", job.id));
      continue;
    }
    if (const std::string fault = await_verdict(store, job, is_forced); !fault.empty()) {
      report_error(fmt::format("job \"{}\" is stopped, but: {}", job.id, fault));
      exit_code = 1;
      continue;
    }
    say(fmt::format("Job \"{}\" is {}.", job.id, purges ? "stopped and purged" : "stopped"));
    report_what_is_left(store, job);
  }
  return exit_code;
}

}  // namespace

std::vector<std::string> jobs_to_stop(
    const Arguments& arguments, const std::function<std::string(const std::string&)>& find_id) {
  const bool asks = !arguments.has("yes") && os::is_terminal(STDIN_FILENO);
  std::vector<std::string> ids;
  for (const std::string& typed : arguments.operands) {
    std::string id = find_id(typed);
    if (id != typed && asks && !is_stop_confirmed(id)) throw std::runtime_error("nothing stopped");
    if (std::ranges::count(ids, id) == 0) ids.push_back(std::move(id));
  }
  return ids;
}

void add_job_stop_command(Commands& commands) {
  commands.push_back(
      {.name = "job stop",
       .summary = "Stop jobs, and wait until nothing of them is left",
       .description = "The stop is graceful, unless -force is given. It returns when their "
                      "poststop tasks have run, their "
                      "processes and containers are gone and their ports are free. Their status "
                      "and logs stay, unless -purge is given.",
       .operands = {{"JOB", Operand::Kind::job, Operand::Count::some}},
       .flags = remote::with_cluster_flags(
           {{"detach", "", "Return once the stop has begun"},
            {"force", "", "Kill every task at once, poststop included"},
            {"purge", "", "Also remove the job's history, folders and logs"},
            no_shutdown_delay_flag,
            {"yes", "", "At a terminal, do not ask before stopping a job named by a prefix"}}),
       .run = job_stop});
}

}  // namespace cli
