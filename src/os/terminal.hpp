#pragma once

#include <termios.h>

#include <optional>

#include "os/fd.hpp"

namespace os {

struct TerminalSize {
  int columns = 80;
  int rows = 24;
};

[[nodiscard]] bool is_terminal(int fd);
[[nodiscard]] std::optional<TerminalSize> terminal_size(int fd);
void set_terminal_size(int fd, TerminalSize size);
// The same terminal, open for non-blocking writes. Empty if `fd` is none, or if it is another
// user's and not this process's controlling one.
[[nodiscard]] Fd reopen_terminal(int fd);

struct PseudoTerminal {
  Fd outside;  // What a terminal emulator would hold.
  Fd inside;   // What the program gets.
};
// Line ends come out as they were written, with no carriage return added, as a log wants them.
[[nodiscard]] PseudoTerminal make_logging_terminal();
[[nodiscard]] PseudoTerminal make_terminal(TerminalSize size);

// For a scope, every key is passed on as typed.
class RawMode {
 public:
  explicit RawMode(int fd);
  RawMode(const RawMode&) = delete;
  RawMode& operator=(const RawMode&) = delete;
  ~RawMode();

 private:
  int fd_;
  std::optional<termios> saved_;
};

}  // namespace os
