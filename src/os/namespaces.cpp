#include "os/namespaces.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <functional>
#include <stdexcept>
#include <system_error>

#include "os/files.hpp"
#include "os/self.hpp"

namespace os {
namespace {

constexpr int finish_signal = SIGUSR1;

// A pid namespace takes in only the children of whoever makes or joins it. So a go-between does
// that, and then gives its own parent a child. They report back through shared memory.
class GoBetween {
 public:
  GoBetween()
      : report_(static_cast<Report*>(mmap(nullptr, sizeof(Report), PROT_READ | PROT_WRITE,
                                          MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
    if (report_ == MAP_FAILED) throw_errno("cannot share memory with a child");
  }
  GoBetween(const GoBetween&) = delete;
  GoBetween& operator=(const GoBetween&) = delete;
  ~GoBetween() { munmap(report_, sizeof(Report)); }

  // Gives the child's pid once it has exec'd or closed its descriptors. Throws what either threw.
  int start(const std::function<void()>& prepare, const std::function<void()>& child,
            int clone_flags = 0) {
    Pipe busy = make_pipe();
    const int go_between = fork();
    if (go_between < 0) throw_errno("cannot make a process");
    if (go_between == 0) {
      run_and_exit([&] {
        prepare();
        report_->pid = fork_for_parent(child, clone_flags);
      });
    }
    busy.writer.close();
    wait_for(go_between);
    wait_readable({busy.reader.get()});
    if (report_->pid > 0 && report_->failure.front() == '\0') return report_->pid;
    if (report_->pid > 0) wait_for(report_->pid);
    throw_failure();
  }

 private:
  struct Report {
    int pid;
    int cause;  // An errno, or 0.
    std::array<char, 2048> failure;
  };

  int fork_for_parent(const std::function<void()>& child, int flags) {
    const long pid = syscall(SYS_clone, CLONE_PARENT | SIGCHLD | flags, 0, 0, 0, 0);
    if (pid < 0) throw_errno("cannot make a process");
    if (pid == 0) run_and_exit(child);
    return static_cast<int>(pid);
  }

  [[noreturn]] void run_and_exit(const std::function<void()>& work) {
    try {
      work();
    } catch (const std::system_error& error) {
      const std::string_view text = error.what();
      report_failure(text.substr(0, text.rfind(": ")), error.code().value());
    } catch (const std::exception& error) {
      report_failure(error.what(), 0);
    }
    _exit(0);
  }

  void report_failure(std::string_view what, int cause) {
    what.copy(report_->failure.data(), report_->failure.size() - 1);
    report_->cause = cause;
  }

  [[noreturn]] void throw_failure() const {
    const std::string what = report_->failure.data();
    if (report_->cause != 0) throw std::system_error(report_->cause, std::generic_category(), what);
    throw std::runtime_error(what.empty() ? "it was killed as it started" : what);
  }

  Report* report_;
};

// The user stays who they are inside, so that their files do too.
void leave_host_namespaces() {
  const unsigned uid = geteuid();
  const unsigned gid = getegid();
  if (uid != 0) {
    if (unshare(CLONE_NEWUSER) != 0) throw_errno("cannot make a user namespace");
    write_setting("/proc/self/setgroups", "deny");
    write_setting("/proc/self/uid_map", fmt::format("{0} {0} 1", uid));
    write_setting("/proc/self/gid_map", fmt::format("{0} {0} 1", gid));
  }
  if (unshare(CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC) != 0) {
    throw_errno("cannot make mount and pid namespaces");
  }
}

void reap_until_finished() {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, finish_signal);
  sigprocmask(SIG_SETMASK, &awaited, nullptr);
  close_all_from(0);  // Among them are its parent's locks.
  bool is_finishing = false;
  while (true) {
    siginfo_t info{};
    // A sender outside the namespace has no pid inside it.
    if (sigwaitinfo(&awaited, &info) == finish_signal && info.si_pid == 0) is_finishing = true;
    int reaped = 0;
    while ((reaped = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    if (is_finishing && reaped < 0) return;
  }
}

void join_namespaces_of(int pid) {
  std::vector<Fd> namespaces;
  for (const std::string_view kind : {"user", "ipc", "pid", "mnt"}) {
    const std::string theirs = fmt::format("/proc/{}/ns/{}", pid, kind);
    const auto ours = file_info(fmt::format("/proc/self/ns/{}", kind));
    const auto other = file_info(theirs);
    if (!ours || (other && ours->inode == other->inode)) continue;
    namespaces.push_back(open_file(theirs, O_RDONLY));
  }
  for (const Fd& one : namespaces) {
    if (setns(one.get(), 0) != 0) throw_errno("cannot enter the task's namespaces");
  }
}

// Even a task that runs as root may not undo its mounts or reach into the kernel.
void give_up_privileges(const Spawn& child) {
  constexpr std::array kept{CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_FOWNER, CAP_FSETID,
                            CAP_KILL,  CAP_SETGID,       CAP_SETUID, CAP_NET_BIND_SERVICE};
  for (int capability = 0; prctl(PR_CAPBSET_READ, capability) >= 0; ++capability) {
    if (std::ranges::count(kept, capability) == 0) prctl(PR_CAPBSET_DROP, capability);
  }
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (!child.user) return;
  const User& user = *child.user;
  for (const int fd : child.fds) {
    // Opening /dev/stdout takes the right to open the pipe behind it.
    struct stat status{};
    if (fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode) && status.st_uid == 0) {
      [[maybe_unused]] const int result = fchown(fd, user.uid, user.gid);
    }
  }
  if (setgroups(user.groups.size(), user.groups.data()) != 0 || setgid(user.gid) != 0 ||
      setuid(user.uid) != 0) {
    throw_errno("cannot become the user " + user.name);
  }
}

}  // namespace

int make_namespaces(const PrivateRoot& root) {
  return GoBetween().start(leave_host_namespaces, [&] {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    set_title("runner init");
    enter_private_root(root);
    reap_until_finished();
  });
}

void end_namespaces_when_empty(int keeper) { kill(keeper, finish_signal); }

int spawn_beside(int pid, const Spawn& child, const std::vector<std::string>& cgroups) {
  const auto join = [&] {
    for (const std::string& folder : cgroups) write_setting(folder + "/cgroup.procs", "0");
    join_namespaces_of(pid);
  };
  const auto become_program = [&] {
    give_up_privileges(child);
    if (child.dies_with_parent) prctl(PR_SET_PDEATHSIG, SIGKILL);
    Spawn rest = child;
    rest.user.reset();
    rest.dies_with_parent = false;
    replace_process(rest);
  };
  // The child closes its descriptors before its exec, which may yet fail: so wait for that too.
  return GoBetween().start(join, become_program, CLONE_VFORK);
}

std::optional<std::string> why_no_namespaces() {
  try {
    wait_for(GoBetween().start(leave_host_namespaces, try_private_mounts));
    return std::nullopt;
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace os
