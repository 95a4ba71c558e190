#include <fmt/core.h>

#include <set>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "control/client.hpp"
#include "jobspec/support/signals.hpp"

// The commands that restart, signal and replace what is running.
namespace cli {
namespace {

namespace request = model::request;

void require_live_alloc(const model::Alloc& alloc) {
  if (!alloc.is_over()) return;
  throw std::runtime_error(fmt::format("allocation {} has ended: it is {}",
                                       model::short_id(alloc.id),
                                       model::name_of(alloc.client_status())));
}

// The runs that are being ended for a restart.
std::set<std::string> runs_being_restarted(store::Store& store, const std::string& job_id) {
  std::set<std::string> runs;
  const model::JobState job = store.job(job_id).value_or(model::JobState{});
  for (const model::Alloc& alloc : job.allocs) {
    for (const model::TaskState& task : alloc.tasks) {
      if (task.ending && task.ending->purpose == model::Ending::Purpose::restart) {
        runs.insert(task.run_id);
      }
    }
  }
  return runs;
}

// Returns once the old runs have ended. A new one may take for ever to start, so it is not awaited.
void restart(store::Store& store, const std::string& job_id, request::Restart request) {
  control::Client client(store.data_dir(), job_id);
  for (const std::string& note : client.ask(std::move(request)).notes) say(note);
  std::set<std::string> old_runs = runs_being_restarted(store, job_id);
  while (!old_runs.empty() && !client.await_news().verdict) {
    const std::set<std::string> ending = runs_being_restarted(store, job_id);
    std::erase_if(old_runs, [&](const std::string& run) { return !ending.contains(run); });
  }
}

void replace(store::Store& store, const model::Alloc& old, const Arguments& arguments) {
  control::Client client(store.data_dir(), old.job_id);
  client.ask(request::StopAlloc{old.id, arguments.has("no-shutdown-delay")});
  const std::string id = model::short_id(old.id);
  if (arguments.has("detach")) return say(fmt::format("Allocation {} is stopping.", id));
  std::optional<model::Alloc> alloc = store.alloc(old.id);
  while (alloc && !alloc->is_over()) {
    const bool has_job_ended = client.await_news().verdict.has_value();
    alloc = has_job_ended ? std::nullopt : store.alloc(old.id);
  }
  say(alloc && !alloc->next_id.empty()
          ? fmt::format("Allocation {} is replaced by {}.", id, model::short_id(alloc->next_id))
          : fmt::format("Allocation {} is stopped.", id));
}

int alloc_restart(const Arguments& arguments) {
  const std::optional<std::string> task = task_named(arguments);
  if (task && arguments.has("all-tasks")) {
    throw std::runtime_error("-all-tasks cannot be used with a task's name");
  }
  store::Store store = open_store(arguments);
  const model::Alloc alloc = chosen_alloc(store, arguments, task);
  require_live_alloc(alloc);
  request::Restart request{.alloc_id = alloc.id,
                           .all_tasks = arguments.has("all-tasks"),
                           .no_shutdown_delay = arguments.has("no-shutdown-delay")};
  if (task) request.tasks = {choose_task(alloc, task).name};
  restart(store, alloc.job_id, std::move(request));
  return 0;
}

int signal_named(const std::string& name) {
  if (const std::optional<int> number = jobspec::signal_number(name)) return *number;
  throw std::runtime_error(no_such("signal", name, jobspec::signal_names()));
}

int alloc_signal(const Arguments& arguments) {
  const int signal = signal_named(arguments.value("s").value_or("SIGKILL"));
  const std::optional<std::string> task = task_named(arguments);
  store::Store store = open_store(arguments);
  const model::Alloc alloc = chosen_alloc(store, arguments, task);
  require_live_alloc(alloc);
  control::Client(store.data_dir(), alloc.job_id)
      .ask(request::Signal{alloc.id, task ? choose_task(alloc, task).name : "", signal});
  return 0;
}

int alloc_stop(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::Alloc alloc = chosen_alloc(store, arguments);
  require_live_alloc(alloc);
  replace(store, alloc, arguments);
  return 0;
}

void replace_each(store::Store& store, const model::JobState& job, const std::string& group,
                  const Arguments& arguments) {
  std::vector<model::Alloc> allocs = job.allocs;
  std::erase_if(allocs, [&](const model::Alloc& alloc) {
    const bool is_chosen = group.empty() || alloc.group == group;
    return !is_chosen || alloc.is_over() || alloc.desired == model::DesiredStatus::stop;
  });
  if (allocs.empty()) throw std::runtime_error("there is no live allocation to replace");
  for (const model::Alloc& alloc : allocs) replace(store, alloc, arguments);
}

int job_restart(const Arguments& arguments) {
  arguments.forbid_with("task", {"all-tasks", "reschedule"});
  arguments.forbid_with("all-tasks", {"reschedule"});
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands[0]);
  require_live(job);
  for (const std::string& task : arguments.values("task")) require_task(job.spec(), task);
  const std::optional<std::string> named = arguments.value("group");
  const std::string group = named ? find_group(job.spec(), *named).name : "";
  if (arguments.has("reschedule")) {
    replace_each(store, job, group, arguments);
    return 0;
  }
  restart(store, job.id,
          {.group = group,
           .tasks = arguments.values("task"),
           .all_tasks = arguments.has("all-tasks"),
           .reruns_finished = true,
           .no_shutdown_delay = arguments.has("no-shutdown-delay")});
  say(fmt::format("Restarting. `runner job logs -f {}` follows the output.", job.id));
  return 0;
}

}  // namespace

void add_control_commands(Commands& commands) {
  const Operand any_task{"TASK", Operand::Kind::task, Operand::Count::optional};
  const Flag all_tasks{"all-tasks", "", "Start over from prestart, finished tasks included"};
  commands.push_back(
      {.name = "job restart",
       .summary = "Restart a job's tasks where they are",
       .description = "Restarts the running tasks of every live allocation of a job, keeping their "
                      "ports and files and spending no restart attempt. A task named by -task "
                      "runs again even if it has finished, as a migration has. It returns when "
                      "the old processes have ended.",
       .operands = {job_operand},
       .flags = {{"task", "TASK", "Restart only this task", true},
                 {"group", "GROUP", "Restart only this group's allocations"},
                 all_tasks,
                 {"reschedule", "", "Replace the allocations with new ones, one at a time"},
                 no_shutdown_delay_flag},
       .run = job_restart});
  commands.push_back({.name = "alloc restart",
                      .summary = "Restart an allocation's running tasks, or one of them",
                      .operands = {alloc_operand, any_task},
                      .flags = {job_flag,
                                {"task", "TASK", "Restart only this task"},
                                all_tasks,
                                no_shutdown_delay_flag},
                      .run = alloc_restart});
  commands.push_back({.name = "alloc signal",
                      .summary = "Send a signal to an allocation's running tasks, or to one",
                      .operands = {alloc_operand, any_task},
                      .flags = {job_flag,
                                {"s", "SIGNAL", "The signal to send (default: SIGKILL)"},
                                {"task", "TASK", "Signal only this task"}},
                      .run = alloc_signal});
  commands.push_back({.name = "alloc stop",
                      .summary = "Stop an allocation, so that a new one replaces it",
                      .operands = {alloc_operand},
                      .flags = {job_flag,
                                {"detach", "", "Return once the stop has begun"},
                                no_shutdown_delay_flag},
                      .run = alloc_stop});
}

}  // namespace cli
