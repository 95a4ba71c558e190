#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "os/sink.hpp"

namespace drivers::docker {

// Sorts what the engine sends of a process's output into its two streams. Each piece comes behind
// eight bytes that give its stream and length, unless the process has a terminal.
class OutputSorter {
 public:
  // What is meant for a descriptor of -1 is dropped. Writes fail once `cancel_fd` is readable.
  OutputSorter(int out, int err, bool has_terminal, int cancel_fd = -1)
      : out_(out, cancel_fd), err_(err, cancel_fd), has_terminal_(has_terminal) {}

  // Passes on one read's worth. False once the engine has sent all, or nobody takes it any more.
  bool relay_from(int connection);
  // The bytes may be cut anywhere. False if they cannot be written.
  bool feed(std::string_view bytes);
  // The errno of the write that failed. Else 0.
  [[nodiscard]] int error() const { return out_.error() != 0 ? out_.error() : err_.error(); }

 private:
  void read_header();

  os::Sink out_;
  os::Sink err_;
  bool has_terminal_;
  std::string header_;
  bool is_for_out_ = false;
  std::size_t bytes_left_ = 0;
};

}  // namespace drivers::docker
