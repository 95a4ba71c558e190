#include "os/host.hpp"

#include <fcntl.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace os {
namespace {

utsname kernel_names() {
  utsname names{};
  uname(&names);
  return names;
}

}  // namespace

const std::string& boot_id() {
  static const std::string id(
      jobspec::trim(read_file_if_exists("/proc/sys/kernel/random/boot_id").value_or("")));
  return id;
}

std::string host_name() { return kernel_names().nodename; }
std::string kernel_version() { return kernel_names().release; }
std::string machine_type() { return kernel_names().machine; }

std::string release_field(const std::string& name) {
  const std::string text = read_file_if_exists("/etc/os-release").value_or("");
  for (const std::string& line : jobspec::split(text, "\n")) {
    if (line.starts_with(name + "=")) {
      return jobspec::replace_all(line.substr(name.size() + 1), "\"", "");
    }
  }
  return {};
}

int cpu_count() { return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)); }

double cpu_mhz() {
  if (const auto khz =
          read_file_if_exists("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq")) {
    return std::atof(khz->c_str()) / 1000;
  }
  // The first core's lines are enough, and the whole file is slow to make on a large machine.
  std::array<char, 1024> start{};
  const Fd info = open_if_exists("/proc/cpuinfo", O_RDONLY);
  const std::string text(start.data(), info ? read_some(info.get(), start).value_or(0) : 0);
  const std::size_t colon = text.find(':', text.find("cpu MHz"));
  return colon == std::string::npos ? 1000 : std::atof(text.c_str() + colon + 1);
}

std::uint64_t total_memory_bytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::uint64_t random_seed() {
  std::uint64_t seed = 0;
  if (getrandom(&seed, sizeof seed, 0) != sizeof seed) throw_errno("cannot get random bytes");
  return seed;
}

}  // namespace os
