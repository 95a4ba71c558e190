#pragma once

#include <csignal>
#include <cstdint>

// Locks on single bytes of a file. One belongs to the open file, not to a process: it passes to
// whoever is handed the descriptor, and ends when the last copy closes, also by a crash.
namespace os {

[[nodiscard]] bool try_lock(int fd, std::int64_t byte = 0);
void unlock(int fd, std::int64_t byte = 0);
// Whether another open file holds it. Takes nothing.
[[nodiscard]] bool is_locked(int fd, std::int64_t byte = 0);

// Waits for the lock, and holds it for a scope. Ctrl-Z is put off until then, since a holder that
// was stopped would stop all who wait.
class ScopedLock {
 public:
  explicit ScopedLock(int fd);
  ScopedLock(const ScopedLock&) = delete;
  ScopedLock& operator=(const ScopedLock&) = delete;
  ~ScopedLock();

 private:
  int fd_;
  sigset_t mask_before_{};
};

}  // namespace os
