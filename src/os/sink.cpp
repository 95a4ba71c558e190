#include "os/sink.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <climits>
#include <string>

#include "os/pipes.hpp"
#include "os/terminal.hpp"

namespace os {
namespace {

// A pipe that has room takes PIPE_BUF bytes without waiting.
std::size_t safe_write_size(int fd) {
  struct stat info{};
  return fstat(fd, &info) == 0 && S_ISREG(info.st_mode) ? SSIZE_MAX : PIPE_BUF;
}

// A terminal that has room may have it for a single byte, so only a non-blocking write is safe.
// Empty if it cannot be opened again, as when it is another user's.
Fd reopen_terminal(int fd) {
  int number = 0;
  // Opening a pseudo-terminal's outer end would make a new one.
  if (!is_terminal(fd) || ioctl(fd, TIOCGPTN, &number) == 0) return {};
  const std::string path = "/proc/self/fd/" + std::to_string(fd);
  return Fd(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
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
  own_terminal_ = reopen_terminal(fd);
  if (own_terminal_) fd_ = own_terminal_.get();
  write_size_ = safe_write_size(fd_);
}

Sink::Sink(int fd, int cancel_fd) : Sink(fd, unless_readable(cancel_fd)) {}

bool Sink::write(std::string_view bytes) const {
  if (!await_room_) return write_all(fd_, bytes);
  while (!bytes.empty()) {
    if (!await_room_(fd_)) {
      errno = ETIMEDOUT;
      return false;
    }
    const std::string_view part = bytes.substr(0, write_size_);
    const std::size_t written = write_some(fd_, part);
    if (written < part.size() && errno != EAGAIN) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace os
