#include "os/processes.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <map>
#include <set>

#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/host.hpp"

namespace os {
namespace {

// Empty if the process has gone or is another user's.
std::string read_proc(int pid, std::string_view name) {
  const Fd file(open(fmt::format("/proc/{}/{}", pid, name).c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && (errno == EMFILE || errno == ENFILE)) throw_errno("cannot look at a process");
  std::string text;
  std::array<char, 1024> buffer;
  for (ssize_t count = 0; file && (count = read(file.get(), buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), count);
  }
  return text;
}

// /proc/PID/stat. The fields have their numbers from proc(5).
class ProcStat {
 public:
  enum Field {
    parent = 4,
    group = 5,
    session = 6,
    flags = 9,
    user_ticks = 14,
    system_ticks = 15,
    reaped_user_ticks = 16,
    reaped_system_ticks = 17,
    threads = 20,
    start_ticks = 22,
    resident_pages = 24,
    pending_signals = 31,
    handled_signals = 34,
  };

  static std::optional<ProcStat> of(int pid) {
    const std::string text = read_proc(pid, "stat");
    const std::size_t name_end = text.rfind(") ");
    if (name_end == std::string::npos) return std::nullopt;
    ProcStat stat;
    stat.state_ = text[name_end + 2];
    const char* cursor = text.c_str() + name_end + 3;
    for (std::size_t field = parent; field < stat.values_.size(); ++field) {
      char* end = nullptr;
      stat.values_[field] = std::strtoull(cursor, &end, 10);
      cursor = end;
    }
    return stat;
  }

  std::uint64_t operator[](Field field) const { return values_[field]; }
  // A first thread that has ended shows as a zombie while the others run on.
  [[nodiscard]] bool has_ended() const {
    return (state_ == 'Z' || state_ == 'X') && values_[threads] <= 1;
  }

 private:
  char state_ = 0;
  std::array<std::uint64_t, handled_signals + 1> values_{};
};

bool has_signal(std::uint64_t mask, int signal) { return ((mask >> (signal - 1)) & 1) != 0; }

ProcessId process_id(int pid, const ProcStat& stat) {
  return fmt::format("{}:{}:{}", pid, stat[ProcStat::start_ticks], boot_id());
}

std::map<int, ProcStat> all_processes() {
  std::map<int, ProcStat> all;
  for (const std::string& name : list_folder("/proc")) {
    const int pid = std::atoi(name.c_str());
    if (const auto stat = pid > 0 ? ProcStat::of(pid) : std::nullopt) all.emplace(pid, *stat);
  }
  return all;
}

bool has_children() {
  siginfo_t any{};
  return waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) == 0;
}

bool has_marker(int pid, const std::string& marker) {
  return ('\0' + read_proc(pid, "environ")).find('\0' + marker + '\0') != std::string::npos;
}

// `sessions` remembers those of earlier rounds, whose marked members are dead by now.
std::vector<ProcessId> find_strays(const ProcessId& leader, const std::string& marker,
                                   std::set<std::uint64_t>& sessions) {
  const std::map<int, ProcStat> all = all_processes();
  const int leader_pid = std::atoi(leader.c_str());
  std::set<std::uint64_t> strays;
  for (const auto& [pid, stat] : all) {
    if (process_id(pid, stat) == leader || has_marker(pid, marker)) strays.insert(pid);
  }
  for (std::size_t known = 0; known != strays.size() + sessions.size();) {
    known = strays.size() + sessions.size();
    for (const auto& [pid, stat] : all) {
      if (strays.contains(stat[ProcStat::parent]) || sessions.contains(stat[ProcStat::session])) {
        strays.insert(pid);
      }
      // Only a session that the run itself began: never one that a marked process merely joined.
      const std::uint64_t session = stat[ProcStat::session];
      const bool is_own = std::cmp_equal(session, pid) || std::cmp_equal(session, leader_pid);
      if (strays.contains(pid) && is_own) sessions.insert(session);
    }
  }
  std::vector<ProcessId> found;
  for (const auto& [pid, stat] : all) {
    if (strays.contains(pid) && !stat.has_ended() && pid != getpid()) {
      found.push_back(process_id(pid, stat));
    }
  }
  return found;
}

}  // namespace

std::optional<ProcessId> identify(int pid) {
  const std::optional<ProcStat> stat = ProcStat::of(pid);
  if (!stat || stat->has_ended()) return std::nullopt;
  return process_id(pid, *stat);
}

ProcessId own_process_id() { return identify(getpid()).value_or(""); }

std::optional<int> pid_of(const ProcessId& process) {
  const int pid = std::atoi(process.c_str());
  if (pid <= 0 || identify(pid) != process) return std::nullopt;
  return pid;
}

Fd watch_process(const ProcessId& process) {
  Fd handle(static_cast<int>(syscall(SYS_pidfd_open, std::atoi(process.c_str()), 0)));
  if (!handle && errno != ESRCH && errno != EINVAL && errno != ENOENT) {
    throw_errno("cannot watch a process");
  }
  // Checked after opening, so that the handle cannot be to a newer process with that pid.
  return pid_of(process) ? std::move(handle) : Fd();
}

std::vector<int> children_of(int pid) {
  std::vector<int> children;
  if (!exists("/proc/thread-self/children")) {  // Some kernels are built without it.
    for (const auto& [child, stat] : all_processes()) {
      if (std::cmp_equal(stat[ProcStat::parent], pid)) children.push_back(child);
    }
    return children;
  }
  for (const std::string& thread : list_folder(fmt::format("/proc/{}/task", pid))) {
    const std::string listed = read_proc(pid, "task/" + thread + "/children");
    for (const std::string& child : jobspec::split(listed, " ")) {
      if (!child.empty()) children.push_back(std::atoi(child.c_str()));
    }
  }
  return children;
}

std::vector<int> descendants_of(int pid) {
  if (pid == getpid() && !has_children()) return {};  // Far quicker than a look into /proc.
  std::vector<int> found = children_of(pid);
  for (std::size_t next = 0; next < found.size(); ++next) {
    const std::vector<int> children = children_of(found[next]);
    found.insert(found.end(), children.begin(), children.end());
  }
  return found;
}

bool is_dying(int pid) {
  constexpr std::uint64_t exiting = 0x4;      // PF_EXITING
  constexpr std::uint64_t signalled = 0x400;  // PF_SIGNALED
  const std::optional<ProcStat> stat = ProcStat::of(pid);
  if (!stat) return true;
  const bool is_last_thread = (*stat)[ProcStat::threads] <= 1;
  return ((*stat)[ProcStat::flags] & (is_last_thread ? exiting | signalled : signalled)) != 0 ||
         has_signal((*stat)[ProcStat::pending_signals], SIGKILL);
}

bool handles_signal(int pid, int signal) {
  const std::optional<ProcStat> stat = ProcStat::of(pid);
  return stat && !stat->has_ended() && has_signal((*stat)[ProcStat::handled_signals], signal);
}

std::optional<int> group_of(int pid) {
  const int group = getpgid(pid);
  return group < 0 ? std::nullopt : std::optional(group);
}

std::optional<int> innermost_pid(int pid) {
  for (const std::string& line : jobspec::split(read_proc(pid, "status"), "\n")) {
    if (line.starts_with("NSpid:")) return std::atoi(line.c_str() + line.rfind('\t'));
  }
  return std::nullopt;
}

bool kill_tree(const ProcessId& process) {
  const std::optional<int> root = pid_of(process);
  if (!root) return true;
  const std::vector<int> below = descendants_of(*root);
  if (kill(*root, SIGKILL) != 0) return false;
  for (const int pid : below) kill(pid, SIGKILL);
  return true;
}

void signal_child(int pid, int signal) { kill(pid, signal); }
void signal_group(int leader, int signal) { kill(-leader, signal); }

void kill_descendants(const std::vector<int>& spared) {
  std::set<int> left_alone(spared.begin(), spared.end());
  while (has_children()) {
    std::vector<int> killed;
    for (const int child : children_of(getpid())) {
      if (left_alone.contains(child)) continue;
      if (kill(child, SIGKILL) == 0) {
        killed.push_back(child);
      } else {
        left_alone.insert(child);  // It has become another user, by sudo for one.
      }
    }
    if (killed.empty()) return;
    // The first process of a pid namespace cannot end until the others in it have been reaped.
    std::ranges::partition(killed, [](int child) { return innermost_pid(child) != 1; });
    for (const int child : killed) waitpid(child, nullptr, 0);
  }
}

void kill_strays(const ProcessId& leader, const std::string& marker) {
  std::set<std::uint64_t> sessions;
  for (bool killed_any = true; killed_any;) {
    killed_any = false;
    for (const ProcessId& stray : find_strays(leader, marker, sessions)) {
      const Fd handle = watch_process(stray);
      if (handle && syscall(SYS_pidfd_send_signal, handle.get(), SIGKILL, nullptr, 0) == 0) {
        wait_readable({handle.get()});
        killed_any = true;
      }
    }
  }
}

ProcessUsage usage_below(int pid) {
  const std::chrono::nanoseconds tick(std::nano::den / sysconf(_SC_CLK_TCK));
  ProcessUsage usage;
  const auto add_time = [&](std::uint64_t user, std::uint64_t system) {
    usage.cpu_time += tick * static_cast<std::int64_t>(user + system);
    usage.system_time += tick * static_cast<std::int64_t>(system);
  };
  std::vector<int> processes = descendants_of(pid);
  processes.push_back(pid);
  for (const int process : processes) {
    const std::optional<ProcStat> stat = ProcStat::of(process);
    if (!stat) continue;
    add_time((*stat)[ProcStat::reaped_user_ticks], (*stat)[ProcStat::reaped_system_ticks]);
    if (process == pid) continue;
    add_time((*stat)[ProcStat::user_ticks], (*stat)[ProcStat::system_ticks]);
    usage.memory_bytes += (*stat)[ProcStat::resident_pages] * sysconf(_SC_PAGESIZE);
  }
  return usage;
}

}  // namespace os
