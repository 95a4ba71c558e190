#include "os/cgroup.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace os {
namespace {

constexpr const char* cgroup_root = "/sys/fs/cgroup";
constexpr const char* used_controllers[] = {"memory", "cpu"};

// Empty if the process has gone.
std::string memberships_of(int pid) {
  try {
    return read_file(fmt::format("/proc/{}/cgroup", pid));
  } catch (const std::exception&) {
    return "";
  }
}

struct CgroupPlace {
  std::string folder;
  bool is_v2 = false;
};

// Each line is "id:controllers:path". That of v2 names no controller, and comes last.
CgroupPlace cgroup_of(int pid, const std::string& controller) {
  for (const std::string& line : jobspec::split(memberships_of(pid), "\n")) {
    const std::vector<std::string> fields = jobspec::split(line, ":");
    if (fields.size() < 3) continue;
    const std::string path = line.substr(fields[0].size() + fields[1].size() + 2);
    if (fields[1].empty()) return {normal_path(cgroup_root + path), true};
    if (std::ranges::count(jobspec::split(fields[1], ","), controller) > 0) {
      return {normal_path(fmt::format("{}/{}{}", cgroup_root, controller, path)), false};
    }
  }
  return {};
}

CgroupPlace place_for(const std::string& name, const std::string& controller) {
  CgroupPlace place = cgroup_of(getpid(), controller);
  if (place.folder.empty()) return place;
  if (place.is_v2 && place.folder != cgroup_root) place.folder = parent_path(place.folder);
  place.folder = join_path(place.folder, name);
  return place;
}

CgroupPlace make_cgroup(const std::string& name, const std::string& controller) {
  CgroupPlace place = place_for(name, controller);
  const std::string siblings = parent_path(place.folder) + "/cgroup.procs";
  if (place.folder.empty() || !exists(siblings)) {
    throw std::runtime_error(fmt::format("this host has no {} cgroup", controller));
  }
  // Under v2, moving a process takes the right to write here.
  if ((place.is_v2 && access(siblings.c_str(), W_OK) != 0) ||
      (mkdir(place.folder.c_str(), 0755) != 0 && errno != EEXIST)) {
    throw_errno("cannot make a cgroup in " + parent_path(place.folder));
  }
  return place;
}

void set_control(const CgroupPlace& place, const std::string& name, std::int64_t value) {
  const std::string path = join_path(place.folder, name);
  if (!exists(path)) {
    throw std::runtime_error(
        fmt::format("the cgroups in {} have no {}", parent_path(place.folder), name));
  }
  write_setting(path, std::to_string(value));
}

// From a file of "name number" lines, or with no name from one that holds only a number.
std::optional<std::uint64_t> figure_in(const std::string& text, const std::string& name = "") {
  const std::string start = name.empty() ? "" : name + ' ';
  for (const std::string& line : jobspec::split(text, "\n")) {
    if (line.starts_with(start)) return jobspec::parse_integer(line.substr(start.size()));
  }
  return std::nullopt;
}

std::string read_control(const CgroupPlace& place, const std::string& name) {
  return read_file_if_exists(join_path(place.folder, name)).value_or("");
}

}  // namespace

void Cgroup::limit_memory(const Limits& limits) const {
  if (limits.memory_bytes == 0 && limits.soft_memory_bytes == 0) return;
  const CgroupPlace place = make_cgroup(name_, "memory");
  if (limits.memory_bytes > 0) {
    set_control(place, place.is_v2 ? "memory.max" : "memory.limit_in_bytes", limits.memory_bytes);
    const char* swap = place.is_v2 ? "memory.swap.max" : "memory.memsw.limit_in_bytes";
    if (exists(join_path(place.folder, swap))) {
      set_control(place, swap, place.is_v2 ? 0 : limits.memory_bytes);
    }
  }
  if (limits.soft_memory_bytes > 0) {
    set_control(place, place.is_v2 ? "memory.low" : "memory.soft_limit_in_bytes",
                limits.soft_memory_bytes);
  }
}

void Cgroup::limit_cpu(const Limits& limits) const {
  if (limits.cpu_shares == 0 && limits.cores == 0) return;
  const CgroupPlace place = make_cgroup(name_, "cpu");
  if (limits.cpu_shares > 0) {
    const int weight = std::clamp(limits.cpu_shares * 100 / 1024, 1, 10'000);  // Others have 100.
    set_control(place, place.is_v2 ? "cpu.weight" : "cpu.shares",
                place.is_v2 ? weight : limits.cpu_shares);
  }
  if (limits.cores > 0) {
    set_control(place, place.is_v2 ? "cpu.max" : "cpu.cfs_quota_us",
                limits.cpu_quota(Limits::usual_cpu_period));
  }
}

std::vector<std::string> Cgroup::folders() const {
  std::vector<std::string> found;
  for (const char* controller : used_controllers) {
    const std::string folder = place_for(name_, controller).folder;
    if (exists(folder) && std::ranges::count(found, folder) == 0) found.push_back(folder);
  }
  return found;
}

std::vector<std::string> Cgroup::folders_holding(int pid) const {
  std::vector<std::string> found;
  for (const char* controller : used_controllers) {
    const std::string folder = cgroup_of(pid, controller).folder;
    if (file_name(folder) == name_) found.push_back(folder);
  }
  return found;
}

bool Cgroup::has_killed_for_memory() const {
  const CgroupPlace place = place_for(name_, "memory");
  const std::string counts =
      read_control(place, place.is_v2 ? "memory.events" : "memory.oom_control");
  return figure_in(counts, "oom_kill") > 0U;
}

void Cgroup::remove() const {
  for (const std::string& folder : folders()) rmdir(folder.c_str());
}

std::optional<CgroupUsage> cgroup_usage(int pid) {
  const CgroupPlace memory = cgroup_of(pid, "memory");
  const CgroupPlace cpu = cgroup_of(pid, "cpuacct");
  if (memory.folder.empty() || cpu.folder.empty()) return std::nullopt;
  const std::string bytes = read_control(memory, "memory.stat");
  const std::string times = read_control(cpu, cpu.is_v2 ? "cpu.stat" : "cpuacct.stat");
  const auto resident = figure_in(bytes, memory.is_v2 ? "anon" : "total_rss");
  const auto total =
      cpu.is_v2 ? figure_in(times, "usage_usec") : figure_in(read_control(cpu, "cpuacct.usage"));
  const auto system = figure_in(times, cpu.is_v2 ? "system_usec" : "system");
  if (!resident || !total || !system) return std::nullopt;

  using namespace std::chrono_literals;
  const std::chrono::nanoseconds tick(std::nano::den / sysconf(_SC_CLK_TCK));
  return CgroupUsage{
      .cpu_time = static_cast<std::int64_t>(*total) * (cpu.is_v2 ? 1000ns : 1ns),
      .system_time = static_cast<std::int64_t>(*system) * (cpu.is_v2 ? 1000ns : tick),
      .memory_bytes = *resident,
      .cache_bytes = figure_in(bytes, memory.is_v2 ? "file" : "total_cache"),
      .swap_bytes = memory.is_v2 ? figure_in(read_control(memory, "memory.swap.current"))
                                 : figure_in(bytes, "total_swap")};
}

bool is_in_cgroup_named(int pid, const std::string& name) {
  return memberships_of(pid).find(name) != std::string::npos;
}

}  // namespace os
