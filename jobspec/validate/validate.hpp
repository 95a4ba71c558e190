#pragma once

#include "jobspec/written.hpp"

namespace jobspec {

// Reports every rule that the job breaks and whatever one host cannot give it, and warns once of
// all that does nothing here. The job may be one in which the decoder has found mistakes.
void validate(const Block& job, Diagnostics& diagnostics);

}  // namespace jobspec
