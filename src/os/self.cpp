#include "os/self.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <span>

namespace os {
namespace {

std::span<char> title_room;
std::optional<rlimit> first_descriptor_limit;

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

}  // namespace

void keep_room_for_title(int argc, char** argv) {
  char* last = argv[argc - 1];
  title_room = std::span(argv[0], last + std::strlen(last));
}

void set_title(std::string_view title) {
  prctl(PR_SET_NAME, "runner");  // Otherwise "exe", after /proc/self/exe.
  std::ranges::fill(title_room, '\0');
  title.copy(title_room.data(), title_room.size());
}

void adopt_orphans(bool adopt) { prctl(PR_SET_CHILD_SUBREAPER, adopt ? 1 : 0); }

void raise_descriptor_limit() {
  rlimit limit{};
  if (first_descriptor_limit || getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  first_descriptor_limit = limit;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void restore_descriptor_limit() {
  if (first_descriptor_limit) setrlimit(RLIMIT_NOFILE, &*first_descriptor_limit);
}

void ignore_signals(std::initializer_list<int> signals) {
  for (const int signal : signals) std::signal(signal, SIG_IGN);
}

bool is_ignored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  const sigset_t set = set_of({signal});
  sigprocmask(SIG_UNBLOCK, &set, nullptr);
  raise(signal);
  _exit(128 + signal);
}

SignalQueue::SignalQueue(std::initializer_list<int> signals) {
  const sigset_t set = set_of(signals);
  sigprocmask(SIG_BLOCK, &set, nullptr);
  // With SIGCHLD ignored, the kernel would throw exit codes away.
  if (sigismember(&set, SIGCHLD) == 1) std::signal(SIGCHLD, SIG_DFL);
  fd_ = own(signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK), "cannot watch for signals");
}

std::optional<int> SignalQueue::next() {
  signalfd_siginfo info{};
  if (read(fd_.get(), &info, sizeof info) != sizeof info) return std::nullopt;
  return static_cast<int>(info.ssi_signo);
}

}  // namespace os
