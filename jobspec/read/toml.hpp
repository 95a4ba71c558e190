#pragma once

#include <memory>
#include <optional>

#include "jobspec/read/data_strings.hpp"

namespace jobspec {

// TOML as an HCL object, in file order, whose keys and strings are templates.
// Gives nothing after a syntax error.
[[nodiscard]] std::optional<hcl::Expression> parse_toml(const std::shared_ptr<const Source>& source,
                                                        DataStrings& strings, hcl::Budget& budget,
                                                        Diagnostics& diagnostics);

// Throws hcl::LimitExceeded for TOML that would take the library too much stack, time or memory.
void require_toml_within_limits(const std::shared_ptr<const Source>& source, hcl::Budget& budget);

}  // namespace jobspec
