#include "os/fd.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <vector>

namespace os {
namespace {

// isatty() denies one that has hung up.
bool may_be_terminal(int fd) {
  struct stat status{};
  return fstat(fd, &status) == 0 && S_ISCHR(status.st_mode);
}

}  // namespace

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

bool is_shortage(const std::exception& error) {
  const auto* failure = dynamic_cast<const std::system_error*>(&error);
  constexpr int causes[] = {ENOSPC, EDQUOT, EMFILE, ENFILE, ENOMEM, EAGAIN, ETXTBSY};
  return failure != nullptr && std::ranges::count(causes, failure->code().value()) > 0;
}

Fd& Fd::operator=(Fd&& other) noexcept {
  if (this != &other) {
    close();
    fd_ = other.release();
  }
  return *this;
}

void Fd::close() {
  if (fd_ < 0) return;
  const int cause = errno;  // An unwinding caller may be about to report it.
  ::close(release());
  errno = cause;
}

Fd own(int fd, const std::string& what) {
  if (fd < 0) throw_errno(what);
  return Fd(fd);
}

Fd duplicate(int fd) { return own(fcntl(fd, F_DUPFD_CLOEXEC, 3), "cannot copy a descriptor"); }

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  return {Fd(ends[0]), Fd(ends[1])};
}

void set_nonblocking(int fd) { fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK); }

std::optional<std::size_t> read_some(int fd, std::span<char> buffer) {
  while (true) {
    const ssize_t count = read(fd, buffer.data(), buffer.size());
    if (count >= 0) return count;
    if (errno == EAGAIN) return std::nullopt;
    if (errno == ECONNRESET || (errno == EIO && may_be_terminal(fd))) return 0;  // It has closed.
    if (errno != EINTR) throw_errno("cannot read");
  }
}

std::string read_to_end(int fd) {
  std::string text;
  std::array<char, 4096> buffer;
  while (true) {
    const std::optional<std::size_t> count = read_some(fd, buffer);
    if (!count) {
      wait_readable({fd});
    } else if (*count == 0) {
      return text;
    } else {
      text.append(buffer.data(), *count);
    }
  }
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = fd, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

std::optional<int> wait_readable_or_writable(std::span<const int> fds, int writable,
                                             std::optional<std::chrono::nanoseconds> timeout) {
  using Clock = std::chrono::steady_clock;
  std::vector<pollfd> watched;
  watched.reserve(fds.size() + 1);
  for (const int fd : fds) watched.push_back({.fd = fd, .events = POLLIN});
  if (writable >= 0) watched.push_back({.fd = writable, .events = POLLOUT});
  const Clock::time_point began = Clock::now();
  while (true) {
    timespec left{};
    if (timeout) {
      const auto count = std::max<long long>((*timeout - (Clock::now() - began)).count(), 0);
      left = {.tv_sec = count / std::nano::den, .tv_nsec = count % std::nano::den};
    }
    if (ppoll(watched.data(), watched.size(), timeout ? &left : nullptr, nullptr) >= 0) break;
    if (errno != EINTR) throw_errno("cannot wait for input");
  }
  for (const pollfd& one : watched) {
    if (one.revents != 0) return one.fd;
  }
  return std::nullopt;
}

std::optional<int> wait_readable(std::span<const int> fds,
                                 std::optional<std::chrono::nanoseconds> timeout) {
  return wait_readable_or_writable(fds, -1, timeout);
}

std::optional<int> wait_readable(std::initializer_list<int> fds,
                                 std::optional<std::chrono::nanoseconds> timeout) {
  return wait_readable(std::span(fds.begin(), fds.size()), timeout);
}

void close_all_from(int lowest) {
  if (close_range(lowest, ~0U, 0) == 0) return;
  const long limit = std::min(sysconf(_SC_OPEN_MAX), 65536L);  // Before Linux 5.9.
  for (int fd = lowest; fd < limit; ++fd) close(fd);
}

void ensure_standard_streams() {
  for (int fd = 0; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

}  // namespace os
