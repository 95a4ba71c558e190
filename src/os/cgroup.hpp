#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Limits on a group of processes, under cgroup v1 or v2.
namespace os {

// Zero is no limit.
struct Limits {
  static constexpr std::int64_t usual_cpu_period = 100'000;  // Microseconds.

  std::int64_t memory_bytes = 0;
  std::int64_t soft_memory_bytes = 0;
  int cpu_shares = 0;  // Its weight on a busy machine, where others have 1024.
  double cores = 0;    // The most that it may keep busy.

  [[nodiscard]] std::int64_t cpu_quota(std::int64_t period) const {
    const auto quota = static_cast<std::int64_t>(cores * static_cast<double>(period));
    return std::max<std::int64_t>(quota, 1000);  // The kernel takes no less.
  }
};

// The cgroups of one name: one for each controller under v1, and one in all under v2. They lie
// inside this process's own under v1, and beside it under v2, which allows none inside.
class Cgroup {
 public:
  explicit Cgroup(std::string name) : name_(std::move(name)) {}

  // Each throws, with the reason, if this user can have no such limit here.
  void limit_memory(const Limits& limits) const;
  void limit_cpu(const Limits& limits) const;

  // Those that exist. A process enters one by writing 0 to cgroup.procs in it.
  [[nodiscard]] std::vector<std::string> folders() const;
  // Those that a process is in, wherever they were made.
  [[nodiscard]] std::vector<std::string> folders_holding(int pid) const;
  [[nodiscard]] bool has_killed_for_memory() const;
  // Call it once its processes are gone.
  void remove() const;

 private:
  std::string name_;
};

struct CgroupUsage {
  std::chrono::nanoseconds cpu_time{};
  std::chrono::nanoseconds system_time{};
  std::uint64_t memory_bytes = 0;  // Without the cache.
  std::optional<std::uint64_t> cache_bytes;
  std::optional<std::uint64_t> swap_bytes;
};
// Of the cgroups that a process is in. Nothing if they cannot be read.
[[nodiscard]] std::optional<CgroupUsage> cgroup_usage(int pid);

// Whether the path of one of the process's cgroups contains `name`.
[[nodiscard]] bool is_in_cgroup_named(int pid, const std::string& name);

}  // namespace os
