#pragma once

#include <string>

#include "jobspec/read/document.hpp"

namespace jobspec {

// A whole file. A table is inline if it fits on its line and is not marked as a block.
[[nodiscard]] std::string toml_text(const Node& root);

}  // namespace jobspec
