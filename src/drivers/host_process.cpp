#include "drivers/host_process.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "os/pipes.hpp"
#include "os/terminal.hpp"

namespace drivers {

void describe(codec::Archive& field, HostConfig& config) {
  field("command", config.command);
  field("args", config.args);
  field("work_dir", config.work_dir);
  field("tty", config.tty);
  field("interactive", config.interactive);
}

HostConfig read_host_config(const std::string& config_json) {
  return codec::decode<HostConfig>(config_json);
}

HostProcess::HostProcess(os::Spawn child, const HostConfig& config, const Spawner& spawn)
    : child_exits_({SIGCHLD}) {
  os::Fd child_in;
  os::Fd child_out;
  os::Fd child_err;
  if (config.tty) {
    os::PseudoTerminal terminal = os::make_logging_terminal();
    out = std::move(terminal.outside);
    child_out = std::move(terminal.inside);
    child_err = os::duplicate(child_out.get());
    if (config.interactive) child_in = os::duplicate(child_out.get());
  } else {
    os::join_by_pipe(out, child_out);
    os::join_by_pipe(err, child_err);
    if (config.interactive) os::join_by_pipe(child_in, open_stdin_);
  }
  child.fds.insert(child.fds.begin(), {child_in.get(), child_out.get(), child_err.get()});
  child.new_session = true;
  child.takes_terminal = config.tty;
  child.dies_with_parent = true;
  pid_ = spawn(child);
  process = os::identify(pid_).value_or("");
}

std::optional<model::Exit> HostProcess::check() {
  while (child_exits_.next()) {
  }
  while (const std::optional<os::ChildExit> child = os::reap_any()) {
    if (child->pid == pid_ && !exit_) exit_ = {.code = child->code, .signal = child->signal};
  }
  if (!exit_ || is_anyone_still_stopping()) return std::nullopt;
  os::kill_descendants();
  return exit_;
}

// A wrapping shell dies of the signal at once, while the server below it is still tidying up.
// That has until kill_timeout. A process that ignores the signal, or never got it, does not.
bool HostProcess::is_anyone_still_stopping() const {
  if (stop_signal_ == 0 || stop_signal_ == SIGKILL) return false;
  return std::ranges::any_of(os::descendants_of(getpid()), [this](int pid) {
    return os::group_of(pid) == pid_ && os::handles_signal(pid, stop_signal_);
  });
}

bool HostProcess::is_ending() { return exit_ || os::is_dying(pid_); }

void HostProcess::stop(int signal) {
  stop_signal_ = signal;
  if (!exit_) {
    os::signal_group(pid_, signal);
    if (signal != SIGKILL) os::signal_group(pid_, SIGCONT);  // A stopped process hears nothing.
  } else if (signal == SIGKILL) {
    for (const int orphan : os::children_of(getpid())) os::signal_child(orphan, SIGKILL);
  }
}

void HostProcess::signal(int signal) {
  if (!exit_) os::signal_child(pid_, signal);
}

std::optional<Usage> host_usage(const model::RunHandle& run) {
  const std::optional<int> shim = os::pid_of(run.shim);
  if (!shim) return std::nullopt;
  return Usage{.totals = os::usage_below(*shim)};
}

void sweep_host_processes(const Launch& launch, const model::RunHandle& run) {
  os::kill_strays(run.process, std::string(run_id_variable) + "=" + launch.run_id);
}

}  // namespace drivers
