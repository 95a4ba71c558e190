#pragma once

#include "cli/command.hpp"

// Each file in this folder adds its own rows.
namespace cli {

[[nodiscard]] Commands all_commands();

}  // namespace cli
