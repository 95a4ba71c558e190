#pragma once

#include <string>
#include <vector>

#include "jobspec/job.hpp"
#include "jobspec/support/diagnostic.hpp"

namespace jobspec {

// Something that runner adds to Nomad, so that a real cluster would refuse it or pass over it.
struct Addition {
  std::string name;  // Such as "ready", "lifecycle.after" or "RUNNER_JOB_DIR".
  Span span;         // No place, for a job that came from the store.
};

// One for each use.
[[nodiscard]] std::vector<Addition> additions_used(const Job& job);

}  // namespace jobspec
