#include "setup/node.hpp"

#include "os/host.hpp"

namespace setup {
namespace {

// As Go names them.
std::string cpu_architecture() {
  std::string machine = os::machine_type();
  if (machine == "x86_64") return "amd64";
  if (machine == "aarch64") return "arm64";
  if (machine.starts_with("arm")) return "arm";
  return machine == "i686" ? "386" : machine;
}

}  // namespace

std::optional<std::string> node_attribute(const Host& host, const jobspec::Job& job,
                                          const std::string& name) {
  if (name == "node.unique.id") return host.node_id;
  if (name == "node.unique.name" || name == "attr.unique.hostname") return os::host_name();
  if (name == "node.datacenter") return datacenter;
  if (name == "node.region") return job.region;
  if (name == "node.pool") return job.node_pool;
  if (name == "node.class") return "";
  if (name == "attr.cpu.arch") return cpu_architecture();
  if (name == "attr.cpu.numcores") return std::to_string(os::cpu_count());
  if (name == "attr.kernel.arch") return os::machine_type();
  if (name == "attr.kernel.name") return "linux";
  if (name == "attr.kernel.version") return os::kernel_version();
  if (name == "attr.memory.totalbytes") return std::to_string(os::total_memory_bytes());
  if (name == "attr.os.name") return os::release_field("ID");
  if (name == "attr.os.version") return os::release_field("VERSION_ID");
  return std::nullopt;
}

}  // namespace setup
