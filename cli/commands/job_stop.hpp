#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace cli {

// The ids that the operands stand for. All are looked up first, so that one mistyped name stops
// nothing. At a terminal, a prefix needs the user's yes.
[[nodiscard]] std::vector<std::string> jobs_to_stop(
    const Arguments& arguments, const std::function<std::string(const std::string&)>& find_id);

}  // namespace cli
