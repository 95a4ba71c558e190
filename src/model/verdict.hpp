#pragma once

#include <string>

#include "model/job_state.hpp"

// How an ending is told, whether the job ran here or in a cluster.
namespace model {

// For a failure that no task's exit code explains.
inline constexpr int failure_exit_code = 2;
inline constexpr int timeout_exit_code = 124;

// Follows a task's name: "exited with code 7".
[[nodiscard]] std::string exit_in_words(const Exit& exit);

[[nodiscard]] Verdict verdict_for(const Cause& cause);

}  // namespace model
