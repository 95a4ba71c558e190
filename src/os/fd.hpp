#pragma once

#include <chrono>
#include <exception>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace os {

// Throws a std::system_error for errno, which reads "<what>: <reason>".
[[noreturn]] void throw_errno(const std::string& what);
// Whether the system lacked something for the moment, so that a later try may work.
[[nodiscard]] bool is_shortage(const std::exception& error);

// Owns a descriptor. All that this folder opens are close-on-exec.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(other.release()) {}
  Fd& operator=(Fd&& other) noexcept;
  ~Fd() { close(); }

  [[nodiscard]] int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  int release() { return std::exchange(fd_, -1); }
  void close();

 private:
  int fd_ = -1;
};

// Owns the result of a call that returns a descriptor, or throws for its errno.
[[nodiscard]] Fd own(int fd, const std::string& what);
[[nodiscard]] Fd duplicate(int fd);

struct Pipe {
  Fd reader;
  Fd writer;
};
[[nodiscard]] Pipe make_pipe();

void set_nonblocking(int fd);

// The count of bytes read: 0 at the end, or when the other side is gone. Nothing if it would block.
[[nodiscard]] std::optional<std::size_t> read_some(int fd, std::span<char> buffer);
[[nodiscard]] std::string read_to_end(int fd);

// Waits where it must, also on a non-blocking descriptor. False, with errno set, on failure.
[[nodiscard]] bool write_all(int fd, std::string_view bytes);

// The first of `fds` that can be read or has hung up, or nothing once the time has passed.
// Negative descriptors are passed over.
std::optional<int> wait_readable(std::span<const int> fds,
                                 std::optional<std::chrono::nanoseconds> timeout = std::nullopt);
std::optional<int> wait_readable(std::initializer_list<int> fds,
                                 std::optional<std::chrono::nanoseconds> timeout = std::nullopt);
// Likewise, but gives `writable` too, once it has room.
std::optional<int> wait_readable_or_writable(std::span<const int> fds, int writable,
                                             std::optional<std::chrono::nanoseconds> timeout);

void close_all_from(int lowest);

// Opens /dev/null on any of 0, 1 and 2 that is closed, so that no file is mistaken for them.
void ensure_standard_streams();

}  // namespace os
