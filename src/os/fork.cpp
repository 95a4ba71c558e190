#include "os/fork.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <exception>
#include <string>

#include "os/fd.hpp"

namespace os {

int fork_running(const std::function<void()>& body) {
  // With one thread there are no locks to renew, and renewing them would copy several pages.
  const int pid = _Fork();
  if (pid < 0) throw_errno("cannot make a process");
  if (pid > 0) return pid;
  try {
    body();
  } catch (const std::exception& error) {
    (void)write_all(STDERR_FILENO, std::string("runner: ") + error.what() + "\n");
    _exit(1);
  }
  _exit(0);
}

void die_with_socket(int socket) {
  // SIGIO would also come when there is room to write again; a short report never fills a socket.
  fcntl(socket, F_SETOWN, getpid());
  fcntl(socket, F_SETSIG, SIGKILL);
  fcntl(socket, F_SETFL, fcntl(socket, F_GETFL) | O_ASYNC);
  if (wait_readable({socket}, std::chrono::nanoseconds(0))) _exit(0);
}

void exit_at_once(int code) { _exit(code); }

void shed_memory() {
  malloc_trim(0);
  // Below this frame, with room left for the call.
  constexpr std::uintptr_t room = 512;
  constexpr std::uintptr_t deepest = std::uintptr_t{64} << 10;
  auto* const frame = static_cast<char*>(__builtin_frame_address(0)) - room;
  char* const end = frame - reinterpret_cast<std::uintptr_t>(frame) % getpagesize();
  madvise(end - deepest, deepest, MADV_DONTNEED);
}

void forget_children() { std::signal(SIGCHLD, SIG_IGN); }

}  // namespace os
