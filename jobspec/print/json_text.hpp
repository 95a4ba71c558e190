#pragma once

#include <string>
#include <string_view>

#include "jobspec/read/document.hpp"

namespace jobspec {

// With an `indent` of 0, on one line without spaces. Members keep their order.
[[nodiscard]] std::string json_text(const Node& node, int indent = 0);

// For JSON that this program wrote: it keeps no positions and has no limits. Throws if damaged.
[[nodiscard]] Node parse_own_json(std::string_view text);

}  // namespace jobspec
