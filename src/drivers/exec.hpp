#pragma once

#include "drivers/driver.hpp"

namespace drivers {

// Runs a command with the task's folder as its root. Of the host it sees the system's programs and
// the network, and no other file or process.
[[nodiscard]] const Driver& isolated_exec();

}  // namespace drivers
