#pragma once

#include "jobspec/written.hpp"

namespace jobspec {

// The reverse of decoding: the document that an HCL or a TOML reader would give for this job.
// In TOML's, `is_block` marks a table that deserves a header however short it is.
[[nodiscard]] Node spell_job(const Block& job, Syntax syntax);

}  // namespace jobspec
