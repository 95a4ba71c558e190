#include "os/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "os/files.hpp"

namespace os {
namespace {

std::optional<unsigned> terminal_device(int fd) {
  unsigned device = 0;
  return ioctl(fd, TIOCGDEV, &device) == 0 ? std::optional(device) : std::nullopt;
}

bool is_outer_end(int fd) {
  int number = 0;
  return ioctl(fd, TIOCGPTN, &number) == 0;
}

}  // namespace

bool is_terminal(int fd) { return isatty(fd) == 1; }

std::optional<TerminalSize> terminal_size(int fd) {
  winsize size{};
  if (ioctl(fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return TerminalSize{.columns = size.ws_col, .rows = size.ws_row};
}

void set_terminal_size(int fd, TerminalSize size) {
  const winsize window{.ws_row = static_cast<unsigned short>(size.rows),
                       .ws_col = static_cast<unsigned short>(size.columns)};
  ioctl(fd, TIOCSWINSZ, &window);
}

Fd reopen_terminal(int fd) {
  // Opening a pseudo-terminal's outer end would make a new one.
  if (!is_terminal(fd) || is_outer_end(fd)) return {};
  // After `su`, only /dev/tty lets us in.
  const bool is_controlling = tcgetsid(fd) >= 0;
  const std::string path = is_controlling ? "/dev/tty" : "/proc/self/fd/" + std::to_string(fd);
  Fd again(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  // What another session opened as /dev/tty leads to our terminal, not to that one.
  return again && terminal_device(again.get()) == terminal_device(fd) ? std::move(again) : Fd();
}

PseudoTerminal make_terminal(TerminalSize size) {
  Fd outside = open_file("/dev/ptmx", O_RDWR | O_NOCTTY);
  if (unlockpt(outside.get()) != 0) throw_errno("cannot make a terminal");
  Fd inside = open_file(ptsname(outside.get()), O_RDWR | O_NOCTTY);
  set_terminal_size(outside.get(), size);
  return {std::move(outside), std::move(inside)};
}

PseudoTerminal make_logging_terminal() {
  PseudoTerminal terminal = make_terminal({});
  termios settings{};
  tcgetattr(terminal.inside.get(), &settings);
  settings.c_oflag &= ~OPOST;
  tcsetattr(terminal.inside.get(), TCSANOW, &settings);
  return terminal;
}

RawMode::RawMode(int fd) : fd_(fd) {
  termios settings{};
  if (tcgetattr(fd, &settings) != 0) return;
  saved_ = settings;
  cfmakeraw(&settings);
  tcsetattr(fd, TCSANOW, &settings);  // TCSADRAIN would wait behind any writer that is stuck.
}

RawMode::~RawMode() {
  if (saved_) tcsetattr(fd_, TCSANOW, &*saved_);
}

}  // namespace os
