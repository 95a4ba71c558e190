#pragma once

#include <string>

#include "jobspec/jobspec.hpp"

namespace jobspec {

// As load, but it checks only names and types, so any driver and any cluster block will do.
// Such a job is for printing, not for running.
[[nodiscard]] Loaded parse(const std::string& path, const ReadOptions& options);

// As parse and load, for the bytes of a file called `name`.
[[nodiscard]] Loaded parse_text(const std::string& name, std::string bytes,
                                const ReadOptions& options = {});
[[nodiscard]] Loaded load_text(const std::string& name, std::string bytes,
                               const ReadOptions& options = {});

}  // namespace jobspec
