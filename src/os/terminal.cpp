#include "os/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "os/files.hpp"

namespace os {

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
  tcsetattr(fd, TCSADRAIN, &settings);
}

RawMode::~RawMode() {
  if (saved_) tcsetattr(fd_, TCSADRAIN, &*saved_);
}

}  // namespace os
