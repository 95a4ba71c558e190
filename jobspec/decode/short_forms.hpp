#pragma once

#include "jobspec/written.hpp"

namespace jobspec {

// Rewrites what only HCL and TOML can say into what JSON can: a task outside any group, `vault`
// and `secret` above the tasks, and a constraint that is named for its operator.
void expand_short_forms(Block& job, Diagnostics& diagnostics);

}  // namespace jobspec
