#pragma once

#include <functional>
#include <string>

#include "control/launch.hpp"
#include "model/job_state.hpp"
#include "store/store.hpp"

namespace supervisor {

// What a supervisor writes in formats that belong to the command line.
struct Writers {
  // Fills -output-dir for a job that has its verdict. The supervisor does it, so that it happens
  // even if the command that asked for it was killed.
  std::function<void(store::Store&, const model::JobState&)> write_reports;
  // The text of RUNNER_TASK_STATES.
  std::function<std::string(store::Store&, const model::Alloc&)> task_states_json;
};

// The whole life of a process started by control::launch_supervisor.
[[noreturn]] void run(const control::SupervisorArguments& arguments, const Writers& writers);

}  // namespace supervisor
