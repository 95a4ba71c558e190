#pragma once

#include <optional>

#include "cli/screens/diff_screen.hpp"
#include "model/job_state.hpp"

namespace cli {

// What submitting a job would do.
struct Plan {
  jobspec::Diff diff;
  DiffNotes notes;
  bool starts_or_stops = false;  // Some allocation would be created or destroyed.
};

[[nodiscard]] Plan make_plan(const std::optional<model::JobState>& current,
                             const jobspec::Job& next);

}  // namespace cli
