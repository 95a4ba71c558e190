#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "os/fd.hpp"

namespace os {

// Writes to a descriptor whose reader may stall, and stays able to give up. Other processes share
// the descriptor, so it cannot simply be made non-blocking.
class Sink {
 public:
  // Waits until the descriptor has room. False: give up.
  using AwaitRoom = std::function<bool(int fd)>;

  // With no `await_room`, a write waits for as long as it takes.
  Sink(int fd, AwaitRoom await_room);
  // Gives up once `cancel_fd` is readable. With -1, never.
  Sink(int fd, int cancel_fd);

  [[nodiscard]] bool is_open() const { return fd_ >= 0; }
  // False on failure, after which it writes nothing more.
  bool write(std::string_view bytes);
  // The errno of the write that failed, or ETIMEDOUT if it gave up. Else 0.
  [[nodiscard]] int error() const { return error_; }

 private:
  [[nodiscard]] int write_or_error(std::string_view bytes) const;

  int fd_;
  AwaitRoom await_room_;
  Fd own_terminal_;
  std::size_t write_size_ = 0;
  int error_ = 0;
};

}  // namespace os
