#pragma once

#include <cstdint>
#include <string>

// Facts about this machine.
namespace os {

[[nodiscard]] const std::string& boot_id();
[[nodiscard]] std::string host_name();
[[nodiscard]] std::string kernel_version();
// As the kernel names it: x86_64, aarch64.
[[nodiscard]] std::string machine_type();
// One field of /etc/os-release, such as ID, or "".
[[nodiscard]] std::string release_field(const std::string& name);
[[nodiscard]] int cpu_count();
// The speed of one core; a nominal 1000 where the machine does not say.
[[nodiscard]] double cpu_mhz();
[[nodiscard]] std::uint64_t total_memory_bytes();
[[nodiscard]] std::uint64_t random_seed();

}  // namespace os
