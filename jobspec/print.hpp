#pragma once

#include <string>

#include "jobspec/job.hpp"
#include "jobspec/read/document.hpp"

// A job as text. Each result ends with a newline.
namespace jobspec {

// `job run -output`: {"Job": …} as Nomad prints it, before nearly all defaults.
[[nodiscard]] std::string output_json(const Job& job);

// The job's own object, with every default and inherited block filled in, as Nomad's server has it.
[[nodiscard]] std::string canonical_json(const Job& job);

// A tidy file that reads back to the same job. Variables have been replaced by their values.
[[nodiscard]] std::string convert(const Job& job, Syntax syntax);

// A short job to start from, with comments where the syntax has them.
[[nodiscard]] std::string starter(Syntax syntax);

// For editors: the JSON Schema of a TOML jobspec.
[[nodiscard]] std::string json_schema();

}  // namespace jobspec
