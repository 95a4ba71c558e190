#pragma once

#include "jobspec/job.hpp"
#include "jobspec/written.hpp"

namespace jobspec {

// The job as if its file had spelt out every default and every inherited block.
[[nodiscard]] Block canonical(const Job& job);

}  // namespace jobspec
