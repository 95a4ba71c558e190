#include "setup/container_address.hpp"

#include "jobspec/support/text.hpp"
#include "os/processes.hpp"
#include "os/tcp.hpp"
#include "setup/config.hpp"
#include "setup/ports.hpp"

namespace setup {

std::optional<ContainerAddress> container_address(const jobspec::Group& group,
                                                  const model::Alloc& alloc,
                                                  const jobspec::Task* task,
                                                  const std::string& label_or_number,
                                                  const std::string& address_mode) {
  const std::optional<long long> number = jobspec::parse_integer(label_or_number);
  const model::AssignedPort* port = find_port(alloc.network, label_or_number);
  if (address_mode != "driver" && (port != nullptr || !number)) return std::nullopt;

  std::optional<ContainerAddress> found;
  for (const jobspec::Task& each : group.tasks) {
    if (task != nullptr ? each.name != task->name : group.network.mode != "bridge") continue;
    const ContainerNetwork network = container_network_of(each);
    if (!network.is_own) continue;
    const std::optional<int> pid = os::pid_of(alloc.find_task(each.name)->handle.process);
    found = {pid ? os::ip_beside(*pid) : "",
             port != nullptr ? port_inside(network, *port) : static_cast<int>(number.value_or(0))};
    if (!found->ip.empty()) break;
  }
  return found;
}

}  // namespace setup
