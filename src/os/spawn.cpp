#include "os/spawn.hpp"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <stdexcept>

#include "jobspec/support/text.hpp"
#include "os/fd.hpp"
#include "os/files.hpp"
#include "os/self.hpp"

namespace os {
namespace {

using ChildStack = std::array<char, 8192>;

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// A child that borrows its parent's memory until it execs, which costs the same at any heap size.
// So all is prepared here, and the child makes system calls only.
class Birth {
 public:
  explicit Birth(const Spawn& child)
      : child_(child),
        assignments_(assignments(child.environment)),
        argv_(pointers_to(child.args)),
        envp_(pointers_to(assignments_)),
        fds_(child.fds) {
    // No handler of the parent's may run in the child.
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &mask_);
  }
  Birth(const Birth&) = delete;
  Birth& operator=(const Birth&) = delete;
  ~Birth() { sigprocmask(SIG_SETMASK, &mask_, nullptr); }

  int start(int flags) {
    return clone_running([](void* birth) { return static_cast<Birth*>(birth)->exec(); }, flags);
  }

  // The go-between ends at once, which makes its child an orphan.
  int start_through_go_between() {
    return clone_running(
        [](void* birth) { return static_cast<Birth*>(birth)->start(0) < 0 ? 1 : 0; }, 0);
  }

  int exec() {
    if (child_.new_session) setsid();
    if (!arrange_descriptors()) return fail("cannot pass descriptors to");
    if (child_.takes_terminal && ioctl(STDOUT_FILENO, TIOCSCTTY, 0) != 0) {
      return fail("cannot give a terminal to");
    }
    // Before the user changes, who may not be allowed through the folders above.
    if (!child_.work_dir.empty() && chdir(child_.work_dir.c_str()) != 0) return fail(bad_work_dir);
    if (child_.user && !become(*child_.user)) return fail("cannot change the user for");
    if (child_.dies_with_parent) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != parent_) return fail("lost the parent of");
    }
    restore_descriptor_limit();
    for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execve(child_.program.c_str(), argv_.data(), envp_.data());
    return fail("cannot run");
  }

  [[nodiscard]] bool failed() const { return failure_ != nullptr; }

  [[noreturn]] void throw_failure() const {
    errno = cause_;
    throw_errno(std::string(failure_) + " " +
                (failure_ == bad_work_dir ? child_.work_dir : child_.program));
  }

 private:
  static constexpr const char* bad_work_dir = "cannot enter the folder";

  int clone_running(int (*body)(void*), int flags) {
    alignas(16) ChildStack stack;
    const int pid =
        clone(body, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD | flags, this);
    if (pid < 0) fail("cannot make a process for");
    return pid;
  }

  int fail(const char* what) {
    failure_ = what;
    cause_ = errno;
    return 127;
  }

  // First out of the way, then into place, since a source may be another's target.
  bool arrange_descriptors() {
    const int count = static_cast<int>(fds_.size());
    for (int& fd : fds_) {
      if (fd < 0) fd = open("/dev/null", O_RDWR | O_CLOEXEC);
      if (fd >= 0 && fd < count) fd = fcntl(fd, F_DUPFD_CLOEXEC, count);
      if (fd < 0) return false;
    }
    for (int target = 0; target < count; ++target) {
      if (dup2(fds_[target], target) < 0) return false;
    }
    close_all_from(count);
    return true;
  }

  // libc's wrappers would change the user of the parent's threads too.
  static bool become(const User& user) {
    return syscall(SYS_setgroups, user.groups.size(), user.groups.data()) == 0 &&
           syscall(SYS_setgid, user.gid) == 0 && syscall(SYS_setuid, user.uid) == 0;
  }

  const Spawn& child_;
  std::vector<std::string> assignments_;
  std::vector<char*> argv_;
  std::vector<char*> envp_;
  std::vector<int> fds_;
  int parent_ = getpid();
  sigset_t mask_{};
  const char* failure_ = nullptr;
  int cause_ = 0;
};

ChildExit child_exit(int pid, int status) {
  if (WIFSIGNALED(status)) return {pid, 128 + WTERMSIG(status), WTERMSIG(status)};
  return {pid, WEXITSTATUS(status), 0};
}

}  // namespace

User find_user(const std::string& name) {
  const std::optional<long long> number = jobspec::parse_integer(name);
  const passwd* entry = number ? getpwuid(static_cast<uid_t>(*number)) : getpwnam(name.c_str());
  if (entry == nullptr) throw std::runtime_error("this host has no user \"" + name + "\"");
  User user{entry->pw_uid, entry->pw_gid, {}, entry->pw_name, entry->pw_dir};
  int count = 0;
  getgrouplist(user.name.c_str(), user.gid, nullptr, &count);
  user.groups.resize(count);
  getgrouplist(user.name.c_str(), user.gid, user.groups.data(), &count);
  return user;
}

unsigned current_uid() { return geteuid(); }

int spawn(const Spawn& child) {
  Birth birth(child);
  const int pid = birth.start(0);
  if (!birth.failed()) return pid;
  if (pid > 0) waitpid(pid, nullptr, 0);
  birth.throw_failure();
}

void spawn_detached(const Spawn& child) {
  Birth birth(child);
  int adopts_orphans = 0;
  prctl(PR_GET_CHILD_SUBREAPER, &adopts_orphans);
  if (adopts_orphans != 0) {
    birth.start(CLONE_PARENT);
  } else if (const int go_between = birth.start_through_go_between(); go_between > 0) {
    waitpid(go_between, nullptr, 0);
  }
  if (birth.failed()) birth.throw_failure();
}

void replace_process(const Spawn& program) {
  Birth birth(program);
  birth.exec();
  birth.throw_failure();
}

std::optional<std::string> find_in_path(const std::string& name, const std::string& path) {
  for (const std::string& folder : jobspec::split(path, ":")) {
    if (!folder.starts_with('/')) continue;  // It would depend on where this process stands.
    if (std::string candidate = join_path(folder, name); is_executable_file(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

ChildExit wait_for(int pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0) {
    if (errno != EINTR) throw_errno("cannot wait for a child process");
  }
  return child_exit(pid, status);
}

std::optional<ChildExit> reap_any() {
  int status = 0;
  const int pid = waitpid(-1, &status, WNOHANG);
  if (pid <= 0) return std::nullopt;
  return child_exit(pid, status);
}

}  // namespace os
