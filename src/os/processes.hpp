#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/fd.hpp"

// Looking at, and ending, other processes.
namespace os {

// Names one process for ever: its boot, pid and start time. A pid alone may be used again.
using ProcessId = std::string;

// Nothing if it has ended.
[[nodiscard]] std::optional<ProcessId> identify(int pid);
[[nodiscard]] ProcessId own_process_id();
// Its pid, while it runs.
[[nodiscard]] std::optional<int> pid_of(const ProcessId& process);
// Becomes readable when the process ends. An empty Fd if it already has.
[[nodiscard]] Fd watch_process(const ProcessId& process);

[[nodiscard]] std::vector<int> children_of(int pid);
[[nodiscard]] std::vector<int> descendants_of(int pid);

// Whether it has ended, or is past saving.
[[nodiscard]] bool is_dying(int pid);
[[nodiscard]] bool handles_signal(int pid, int signal);
[[nodiscard]] std::optional<int> group_of(int pid);

// The pid that it has in its own pid namespace.
[[nodiscard]] std::optional<int> innermost_pid(int pid);
// Kills a process and its descendants. False if this user may not.
bool kill_tree(const ProcessId& process);

// For a child that has not been reaped, whose pid is therefore still its own.
void signal_child(int pid, int signal);
void signal_group(int leader, int signal);

// For a subreaper: kills and reaps its children, and the orphans that they leave, except `spared`.
void kill_descendants(const std::vector<int>& spared = {});

// For when no subreaper is left. Kills `leader` if it still runs, each process whose environment
// holds `marker` (NAME=VALUE), and their sessions and descendants. Returns once they have ended.
void kill_strays(const ProcessId& leader, const std::string& marker);

struct ProcessUsage {
  std::chrono::nanoseconds cpu_time{};
  std::chrono::nanoseconds system_time{};  // The part of cpu_time spent in the kernel.
  std::uint64_t memory_bytes = 0;          // Resident.
};
// The sum over its descendants, with the time of those that have ended.
[[nodiscard]] ProcessUsage usage_below(int pid);

}  // namespace os
