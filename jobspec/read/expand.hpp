#pragma once

#include "jobspec/hcl/evaluator.hpp"
#include "jobspec/read/document.hpp"

namespace jobspec {

// The body's members, but for its variables and locals, with each expression evaluated and each
// dynamic block expanded.
[[nodiscard]] std::vector<Member> expand(const hcl::Body& body, Syntax syntax,
                                         hcl::Evaluator& evaluator);

}  // namespace jobspec
