#pragma once

#include <optional>
#include <string>

#include "jobspec/job.hpp"
#include "model/alloc.hpp"

namespace setup {

struct ContainerAddress {
  std::string ip;  // Empty while the container does not run, or if this host cannot see into it.
  int port = 0;
};

// Where a port of a task, or with none of its group, lies if a container's own address is meant:
// under address_mode "driver", and for a number that is none of the group's ports.
[[nodiscard]] std::optional<ContainerAddress> container_address(const jobspec::Group& group,
                                                                const model::Alloc& alloc,
                                                                const jobspec::Task* task,
                                                                const std::string& label_or_number,
                                                                const std::string& address_mode);

}  // namespace setup
