#include "os/sink.hpp"

#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <climits>

#include "os/pipes.hpp"
#include "os/terminal.hpp"

namespace os {
namespace {

// A pipe that has room takes PIPE_BUF bytes without waiting.
std::size_t safe_write_size(int fd) {
  struct stat info{};
  return fstat(fd, &info) == 0 && S_ISREG(info.st_mode) ? SSIZE_MAX : PIPE_BUF;
}

Sink::AwaitRoom unless_readable(int cancel_fd) {
  if (cancel_fd < 0) return {};
  return [cancel_fd](int fd) {
    return wait_readable_or_writable(std::array{cancel_fd}, fd, std::nullopt) != cancel_fd;
  };
}

}  // namespace

Sink::Sink(int fd, AwaitRoom await_room) : fd_(fd), await_room_(std::move(await_room)) {
  if (!await_room_) return;
  // A terminal that has room may have it for a single byte, so only a non-blocking write is safe.
  own_terminal_ = reopen_terminal(fd);
  if (own_terminal_) fd_ = own_terminal_.get();
  write_size_ = safe_write_size(fd_);
}

Sink::Sink(int fd, int cancel_fd) : Sink(fd, unless_readable(cancel_fd)) {}

bool Sink::write(std::string_view bytes) {
  if (error_ == 0) error_ = write_or_error(bytes);
  return error_ == 0;
}

int Sink::write_or_error(std::string_view bytes) const {
  if (!await_room_) return write_all(fd_, bytes) ? 0 : errno;
  while (!bytes.empty()) {
    if (!await_room_(fd_)) return ETIMEDOUT;
    const std::string_view part = bytes.substr(0, write_size_);
    const std::size_t written = write_some(fd_, part);
    if (written < part.size() && errno != EAGAIN) return errno;
    bytes.remove_prefix(written);
  }
  return 0;
}

}  // namespace os
