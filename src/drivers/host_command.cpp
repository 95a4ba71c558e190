#include <array>
#include <csignal>

#include "drivers/host_process.hpp"
#include "jobspec/support/duration.hpp"
#include "os/terminal.hpp"

namespace drivers {
namespace {

// Copies what can be read now. False once there will be no more.
bool relay(int from, int to) {
  std::array<char, 4096> buffer;
  const std::optional<std::size_t> count = os::read_some(from, buffer);
  if (!count) return true;
  return *count > 0 && os::write_all(to, {buffer.data(), *count});
}

// A terminal of the command's own, joined to the caller's streams.
class RelayedTerminal {
 public:
  explicit RelayedTerminal(const Exec& exec)
      : terminal_(os::make_terminal(os::terminal_size(exec.in).value_or(os::TerminalSize{}))),
        resizes_({SIGWINCH}),
        size_source_(exec.in),
        in_(exec.in),
        out_(exec.out) {}

  [[nodiscard]] int inside() const { return terminal_.inside.get(); }
  [[nodiscard]] std::array<int, 3> fds() const {
    return {resizes_.fd(), terminal_.outside.get(), in_};
  }

  void serve(int ready) {
    const int outside = terminal_.outside.get();
    if (ready == outside) {
      relay(outside, out_);
    } else if (ready == resizes_.fd()) {
      resizes_.next();
      if (const auto size = os::terminal_size(size_source_)) os::set_terminal_size(outside, *size);
    } else if (!relay(in_, outside)) {
      in_ = -1;
      [[maybe_unused]] const bool sent = os::write_all(outside, "\x04");  // Ctrl-D.
    }
  }

  void drain() {
    const int outside = terminal_.outside.get();
    while (os::wait_readable({outside}, model::Duration::zero()) && relay(outside, out_)) {
    }
  }

 private:
  os::PseudoTerminal terminal_;
  os::SignalQueue resizes_;
  int size_source_;
  int in_;
  int out_;
};

}  // namespace

int run_host_command(os::Spawn child, const Exec& exec, const Spawner& spawn) {
  std::optional<RelayedTerminal> terminal;
  if (exec.tty) {
    const int inside = terminal.emplace(exec).inside();
    child.fds.insert(child.fds.begin(), {inside, inside, inside});
  } else {
    child.fds.insert(child.fds.begin(), {exec.in, exec.out, exec.err});
  }
  child.new_session = true;
  child.takes_terminal = exec.tty;
  child.dies_with_parent = true;
  const int pid = spawn(child);
  const os::Fd exited = os::watch_process(os::identify(pid).value_or(""));

  const auto began = std::chrono::steady_clock::now();
  std::string failure;
  while (exited && failure.empty()) {
    std::vector<int> fds = {exited.get(), exec.cancel_fd};
    if (terminal) std::ranges::copy(terminal->fds(), std::back_inserter(fds));
    std::optional<model::Duration> left = exec.timeout;
    if (left) *left -= std::chrono::steady_clock::now() - began;

    const std::optional<int> ready = os::wait_readable(fds, left);
    if (ready == exited.get()) break;
    if (!ready) {
      failure = "did not end within " +
                jobspec::format_duration(exec.timeout.value_or(model::Duration::zero()));
    } else if (ready == exec.cancel_fd) {
      failure = "was cancelled";
    } else if (terminal) {
      terminal->serve(*ready);
    }
  }
  os::signal_group(pid, SIGKILL);
  const int code = os::wait_for(pid).code;
  if (terminal) terminal->drain();
  if (!failure.empty()) throw std::runtime_error(exec.command.front() + " " + failure);
  return code;
}

}  // namespace drivers
