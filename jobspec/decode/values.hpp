#pragma once

#include <string>
#include <string_view>

#include "jobspec/read/document.hpp"
#include "jobspec/schema/field.hpp"

namespace jobspec {

// A scalar or a list as its type needs it: "2" may be a number and 644 a string. A value that
// cannot be one is reported under `name`, and gives an invalid node.
[[nodiscard]] Node decode_value(Type type, std::string_view name, const Node& node,
                                Diagnostics& diagnostics);

// Such as `a list` or `the string "64MB"`.
[[nodiscard]] std::string describe(const Node& node);

// Whether HCL can write it as an argument's name.
[[nodiscard]] bool is_plain_name(std::string_view name);

}  // namespace jobspec
