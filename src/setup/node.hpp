#pragma once

#include <optional>
#include <string>

#include "setup/task_context.hpp"

namespace setup {

// Nomad's name for the only data centre of a fresh agent.
inline constexpr const char* datacenter = "dc1";

// The value of ${node.…} or ${attr.…}.
[[nodiscard]] std::optional<std::string> node_attribute(const Host& host, const jobspec::Job& job,
                                                        const std::string& name);

}  // namespace setup
