#pragma once

#include "drivers/driver.hpp"

namespace drivers {

// Runs a command on the host, as the user who submitted it, with no isolation.
[[nodiscard]] const Driver& raw_exec();

}  // namespace drivers
