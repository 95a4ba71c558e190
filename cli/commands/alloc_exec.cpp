#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "drivers/driver.hpp"
#include "os/environment.hpp"
#include "os/self.hpp"
#include "os/terminal.hpp"
#include "setup/task_context.hpp"
#include "store/job_files.hpp"

namespace cli {
namespace {

struct RunningTask {
  drivers::Launch launch;
  model::RunHandle handle;
};

// With no name, the one task that is running, since hooks mostly are not.
const model::TaskState& task_to_enter(const model::Alloc& alloc,
                                      const std::optional<std::string>& name) {
  const auto is_running = [](const model::TaskState& task) {
    return task.stage == model::Stage::running;
  };
  if (!name && std::ranges::count_if(alloc.tasks, is_running) == 1) {
    return *std::ranges::find_if(alloc.tasks, is_running);
  }
  const model::TaskState& task = choose_task(alloc, name);
  if (is_running(task)) return task;
  throw std::runtime_error(
      fmt::format("task \"{}\" is not running: it is {}", task.name, state_name(task)));
}

RunningTask find_running_task(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  model::Alloc alloc;
  model::JobState job;
  store.snapshot([&] {
    alloc = chosen_alloc(store, arguments, arguments.value("task"));
    job = find_job(store, alloc.job_id);
  });
  const model::TaskState& task = task_to_enter(alloc, arguments.value("task"));
  if (!store.data_dir().is_supervised(job.id)) {
    throw std::runtime_error(fmt::format(
        "job \"{}\" has no supervisor, as after a reboot; `runner system resume` starts it again",
        job.id));
  }
  const setup::Host host{store.data_dir(), store.node_id(),
                         store::read_caller_environment(store.data_dir(), job.id)};
  const setup::TaskContext context(host, job, alloc, job.group_of(alloc).find_task(task.name));
  return {context.launch(), task.handle};
}

int alloc_exec(const Arguments& arguments) {
  RunningTask task = find_running_task(arguments);
  const bool is_interactive = arguments.is_on("i", true);
  const bool is_at_terminal = os::is_terminal(STDIN_FILENO) && os::is_terminal(STDOUT_FILENO);
  const bool tty = arguments.is_on("t", is_interactive && is_at_terminal);
  if (tty && !is_interactive) throw std::runtime_error("-t cannot be used with -i=false");
  if (const auto term = os::get_env("TERM"); term && tty) task.launch.environment["TERM"] = *term;

  // They are caught so that the command is ended, and the terminal put back, before we go.
  os::SignalQueue signals({SIGINT, SIGTERM, SIGHUP, SIGQUIT});
  os::ignore_signals({SIGPIPE});
  const auto heed_signals = [&] {
    if (const std::optional<int> signal = signals.next()) os::die_of(*signal);
  };
  int code = 0;
  try {
    std::optional<os::RawMode> raw_mode;
    if (tty) raw_mode.emplace(STDIN_FILENO);
    code = drivers::driver_named(task.launch.driver)
               .exec(task.launch, task.handle,
                     {.command = {arguments.operands.begin() + 1, arguments.operands.end()},
                      .in = is_interactive ? STDIN_FILENO : -1,
                      .out = STDOUT_FILENO,
                      .err = STDERR_FILENO,
                      .tty = tty,
                      .cancel_fd = signals.fd()});
  } catch (const std::exception&) {
    heed_signals();
    throw;
  }
  heed_signals();
  return code;
}

}  // namespace

void add_alloc_exec_command(Commands& commands) {
  commands.push_back(
      {.name = "alloc exec",
       .summary = "Run a command where a task runs",
       .description =
           "The command gets a running task's environment, folder and user, inside its container "
           "if it has one, and its exit code becomes this one's. Flags go before COMMAND.",
       .operands = {alloc_operand, {"COMMAND", Operand::Kind::text, Operand::Count::rest}},
       .flags = {job_flag,
                 {"task", "TASK", "The task to enter, if more than one is running"},
                 {"i", "", "Pass on standard input (the default; -i=false turns it off)"},
                 {"t", "",
                  "Give the command a terminal (the default at one; -t=false turns it off)"}},
       .run = alloc_exec});
}

}  // namespace cli
