#pragma once

#include "cli/command.hpp"
#include "cli/remote/cluster.hpp"

namespace cli::remote {

// From the flags, and for all but the address from Nomad's environment variables.
// Throws for any that cannot work.
[[nodiscard]] Connection connection_from(const Arguments& arguments);

}  // namespace cli::remote
