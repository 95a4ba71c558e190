#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace cli {

// The commands of a group such as "job", or with "" all of them.
[[nodiscard]] std::string group_help(const Commands& commands, std::string_view group);
[[nodiscard]] std::string command_help(const Command& command);
// Its summary, and then its description.
[[nodiscard]] std::string about(const Command& command);
// Such as " ALLOC [PATH]".
[[nodiscard]] std::string operands_usage(const Command& command);

}  // namespace cli
