#pragma once

#include <functional>

#include "control/launch.hpp"
#include "model/job_state.hpp"
#include "store/store.hpp"

namespace supervisor {

// Fills -output-dir for a job that has its verdict. The supervisor calls it, so that it happens
// even if the command that asked for it was killed.
using WriteReports = std::function<void(store::Store&, const model::JobState&)>;

// The whole life of a process started by control::launch_supervisor. Gives its exit code.
int run(const control::SupervisorArguments& arguments, const WriteReports& write_reports);

}  // namespace supervisor
