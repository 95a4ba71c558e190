#pragma once

#include "jobspec/hcl/evaluator.hpp"
#include "jobspec/read/document.hpp"

namespace jobspec {

// The value of each variable that the body declares. Its default gives way to NOMAD_VAR_*, that to
// each -var-file in turn, and those to -var. A variable that is at fault is invalid.
[[nodiscard]] hcl::Entries resolve_variables(const hcl::Body& body, const ReadOptions& options,
                                             hcl::Budget& budget, Diagnostics& diagnostics);

// Applies the `validation` blocks. The evaluator must know the variables as `var`.
void validate_variables(const hcl::Body& body, const hcl::Entries& variables,
                        hcl::Evaluator& evaluator);

}  // namespace jobspec
