#pragma once

#include "jobspec/hcl/evaluator.hpp"

namespace jobspec {

// Evaluates the body's locals, each after those that it uses, into `locals`, which the evaluator
// must know as `local`. Of two with one name, the later counts.
void resolve_locals(const hcl::Body& body, hcl::Entries& locals, hcl::Evaluator& evaluator);

}  // namespace jobspec
