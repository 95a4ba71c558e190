#pragma once

#include <string>

#include "cli/command.hpp"
#include "jobspec/jobspec.hpp"

// The jobspec that a command line names.
namespace cli {

inline constexpr Operand job_file_operand{"FILE", Operand::Kind::file};
inline constexpr Flag var_flag{"var", "NAME=VALUE", "Set one of the file's variables", true};
inline constexpr Flag var_file_flag{"var-file", "FILE", "Set variables from a file", true};

// From -var, -var-file and NOMAD_VAR_*.
[[nodiscard]] jobspec::ReadOptions read_options(const Arguments& arguments);

// As jobspec::load, and it also reports what would stop the job on this host.
[[nodiscard]] jobspec::Loaded load_for_this_host(
    const std::string& path, const jobspec::ReadOptions& options,
    jobspec::Severity for_templates = jobspec::Severity::error);

// Where the job's relative paths start: the file's folder, or the current one for a pipe.
[[nodiscard]] std::string job_folder_of(const std::string& path);

}  // namespace cli
