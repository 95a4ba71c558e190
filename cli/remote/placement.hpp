#pragma once

#include <string>

#include "cli/remote/json.hpp"

namespace cli::remote {

// Why an evaluation left some groups unplaced, on one line. Empty if it left none.
[[nodiscard]] std::string placement_failure(const Json& evaluation);

// The same for what holds the job back now, given all its evaluations.
[[nodiscard]] std::string why_blocked(const Json& evaluations);

}  // namespace cli::remote
