#pragma once

#include <string>
#include <string_view>

#include "jobspec/schema/field.hpp"

namespace jobspec {

// For a key that a block does not have: where it does belong, or what was meant, or else "".
[[nodiscard]] std::string suggest_field(const BlockType& type, std::string_view key, bool is_json);

}  // namespace jobspec
