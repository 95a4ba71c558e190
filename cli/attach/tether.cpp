#include "cli/attach/tether.hpp"

#include <unistd.h>

#include <csignal>

#include "os/processes.hpp"
#include "os/terminal.hpp"

namespace cli {

Tether::Tether()
    : is_under_nohup_(os::is_ignored(SIGHUP)),
      signals_(is_under_nohup_ ? os::SignalQueue({SIGINT, SIGTERM})
                               : os::SignalQueue({SIGINT, SIGTERM, SIGHUP})) {
  os::ignore_signals({SIGPIPE});
  if (is_under_nohup_) return;
  if (const auto parent = os::identify(getppid())) parent_ = os::watch_process(*parent);
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
    if (os::is_terminal(fd)) terminal_ = fd;
  }
}

std::vector<os::Awaited> Tether::awaited() const {
  return {{signals_.fd()}, {parent_.get()}, {terminal_, os::Awaited::For::hang_up}};
}

std::optional<int> Tether::next_signal() {
  if (const std::optional<int> signal = signals_.next()) return signal;
  os::Awaited ties[] = {{parent_.get()}, {terminal_, os::Awaited::For::hang_up}};
  os::await_any(ties, std::chrono::nanoseconds(0));
  if (!ties[0].has_come && !ties[1].has_come) return std::nullopt;
  parent_.close();
  terminal_ = -1;
  return SIGHUP;
}

}  // namespace cli
