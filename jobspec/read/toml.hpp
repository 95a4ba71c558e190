#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "jobspec/hcl/syntax.hpp"

namespace jobspec {

// Decoded strings, which the expressions made from them point into.
using StringStore = std::deque<std::string>;

// TOML as an HCL object, in file order, whose keys and strings are templates.
// Each string's `written` is its decoded text. Gives nothing after a syntax error.
[[nodiscard]] std::optional<hcl::Expression> parse_toml(const std::shared_ptr<const Source>& source,
                                                        StringStore& strings, hcl::Budget& budget,
                                                        Diagnostics& diagnostics);

// Throws hcl::LimitExceeded for TOML that would take the library too much stack, time or memory.
void require_toml_within_limits(const std::shared_ptr<const Source>& source, hcl::Budget& budget);

}  // namespace jobspec
