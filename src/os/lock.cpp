#include "os/lock.hpp"

#include <fcntl.h>

#include <cerrno>

#include "os/fd.hpp"

namespace os {
namespace {

struct flock one_byte(short type, std::int64_t byte) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

}  // namespace

bool try_lock(int fd, std::int64_t byte) {
  struct flock range = one_byte(F_WRLCK, byte);
  if (fcntl(fd, F_OFD_SETLK, &range) == 0) return true;
  if (errno != EAGAIN && errno != EACCES) throw_errno("cannot take a file lock");
  return false;
}

void unlock(int fd, std::int64_t byte) {
  struct flock range = one_byte(F_UNLCK, byte);
  fcntl(fd, F_OFD_SETLK, &range);
}

bool is_locked(int fd, std::int64_t byte) {
  struct flock range = one_byte(F_WRLCK, byte);
  if (fcntl(fd, F_OFD_GETLK, &range) != 0) throw_errno("cannot test a file lock");
  return range.l_type != F_UNLCK;
}

ScopedLock::ScopedLock(int fd) : fd_(fd) {
  sigset_t terminal_stop;
  sigemptyset(&terminal_stop);
  sigaddset(&terminal_stop, SIGTSTP);
  sigprocmask(SIG_BLOCK, &terminal_stop, &mask_before_);
  struct flock range = one_byte(F_WRLCK, 0);
  while (fcntl(fd, F_OFD_SETLKW, &range) != 0) {
    if (errno == EINTR) continue;
    sigprocmask(SIG_SETMASK, &mask_before_, nullptr);
    throw_errno("cannot take a file lock");
  }
}

ScopedLock::~ScopedLock() {
  unlock(fd_);
  sigprocmask(SIG_SETMASK, &mask_before_, nullptr);
}

}  // namespace os
