#include <array>
#include <csignal>

#include "drivers/host_process.hpp"
#include "jobspec/support/duration.hpp"
#include "os/pipes.hpp"
#include "os/sink.hpp"
#include "os/terminal.hpp"

namespace drivers {
namespace {

// A terminal of the command's own, joined to the caller's streams. It never waits to pass input on,
// since a command may write much before it reads any more.
class RelayedTerminal {
 public:
  explicit RelayedTerminal(const Exec& exec)
      : terminal_(os::make_terminal(os::terminal_size(exec.in).value_or(os::TerminalSize{}))),
        resizes_({SIGWINCH}),
        size_source_(exec.in),
        in_(exec.in),
        out_(exec.out, exec.cancel_fd) {
    os::set_nonblocking(outside());
  }

  [[nodiscard]] int inside() const { return terminal_.inside.get(); }
  // Input comes before output, so that a flood cannot hide a Ctrl-C.
  [[nodiscard]] std::array<int, 3> fds_to_read() const {
    return {resizes_.fd(), unsent_.empty() ? in_ : -1, outside()};
  }
  [[nodiscard]] int fd_to_write() const { return unsent_.empty() ? -1 : outside(); }
  [[nodiscard]] int output_error() const { return out_.error(); }

  void serve(int ready) {
    if (ready == outside()) {
      relay_output();
    } else if (ready == resizes_.fd()) {
      resizes_.next();
      if (const auto size = os::terminal_size(size_source_))
        os::set_terminal_size(outside(), *size);
    } else {
      take_input();
    }
    if (!unsent_.empty()) unsent_.erase(0, os::write_some(outside(), unsent_));
  }

  void drain() {
    while (os::wait_readable({outside()}, model::Duration::zero()) && relay_output()) {
    }
  }

 private:
  [[nodiscard]] int outside() const { return terminal_.outside.get(); }

  // False once there will be no more.
  bool relay_output() {
    const std::optional<std::size_t> count = os::read_some(outside(), buffer_);
    if (!count) return true;
    return *count > 0 && out_.write({buffer_.data(), *count});
  }

  void take_input() {
    const std::optional<std::size_t> count = os::read_some(in_, buffer_);
    unsent_.assign(buffer_.data(), count.value_or(0));
    if (count != 0) return;
    in_ = -1;
    unsent_ = "\x04";  // Ctrl-D.
  }

  os::PseudoTerminal terminal_;
  os::SignalQueue resizes_;
  int size_source_;
  int in_;
  os::Sink out_;
  std::array<char, 4096> buffer_{};
  std::string unsent_;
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
    if (terminal) std::ranges::copy(terminal->fds_to_read(), std::back_inserter(fds));
    std::optional<model::Duration> left = exec.timeout;
    if (left) *left -= std::chrono::steady_clock::now() - began;

    const std::optional<int> ready =
        os::wait_readable_or_writable(fds, terminal ? terminal->fd_to_write() : -1, left);
    if (ready == exited.get()) break;
    if (!ready) {
      failure = "did not end within " +
                jobspec::format_duration(exec.timeout.value_or(model::Duration::zero()));
    } else if (ready == exec.cancel_fd) {
      failure = "was cancelled";
    } else if (terminal) {
      terminal->serve(*ready);
      if (terminal->output_error() != 0) break;
    }
  }
  os::signal_group(pid, SIGKILL);
  const int code = os::wait_for(pid).code;
  if (terminal) terminal->drain();
  if (!failure.empty()) throw std::runtime_error(exec.command.front() + " " + failure);
  if (terminal && terminal->output_error() != 0)
    return code_for_lost_output(terminal->output_error());
  return code;
}

}  // namespace drivers
