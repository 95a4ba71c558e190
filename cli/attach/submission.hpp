#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "jobspec/jobspec.hpp"
#include "model/request.hpp"

// From the command line of `job run` to what the supervisor is asked.
namespace cli {

// Throws for flags that contradict each other, or that would do nothing.
void check_run_flags(const Arguments& arguments);

// The job as -name and -ci make it. With -ci each call gives another id.
[[nodiscard]] jobspec::Job job_to_run(const Arguments& arguments, jobspec::Job job);

// Throws for a flag's value that cannot work. Makes -output-dir once all else is right.
[[nodiscard]] model::request::Submit make_submission(const Arguments& arguments,
                                                     const jobspec::Job& job);

// For a job that is to have no owner, though it says what to do when its owner is lost.
[[nodiscard]] std::optional<std::string> idle_disconnect_warning(const jobspec::Job& job);

}  // namespace cli
