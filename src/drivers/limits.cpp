#include "drivers/limits.hpp"

#include <algorithm>

namespace drivers {

os::Limits limits_for(const jobspec::Resources& resources) {
  constexpr std::int64_t mebibyte = 1 << 20;
  os::Limits limits;
  if (resources.memory_max_mb > 0) {
    limits.memory_bytes = resources.memory_max_mb * mebibyte;
  }
  if (resources.sets_memory) {
    const std::int64_t bytes = resources.memory_mb * mebibyte;
    if (resources.memory_max_mb == 0) {
      limits.memory_bytes = bytes;
    } else if (resources.memory_max_mb < 0 || bytes < limits.memory_bytes) {
      limits.soft_memory_bytes = bytes;
    }
  }
  if (resources.cores > 0) {
    limits.cores = resources.cores;
  } else if (resources.sets_cpu) {
    limits.cpu_shares = std::clamp(resources.cpu_mhz, 2, 262144);  // The kernel's range.
  }
  return limits;
}

}  // namespace drivers
