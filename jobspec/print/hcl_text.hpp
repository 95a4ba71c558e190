#pragma once

#include <cstddef>
#include <string>

#include "jobspec/read/document.hpp"

namespace jobspec {

constexpr std::size_t tidy_line_width = 100;

// A whole file, laid out as `nomad fmt` would.
[[nodiscard]] std::string hcl_text(const Node& root);

// One value on one line.
[[nodiscard]] std::string hcl_expression(const Node& value);

}  // namespace jobspec
