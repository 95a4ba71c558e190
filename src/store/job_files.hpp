#pragma once

#include <string_view>

#include "jobspec/job.hpp"
#include "store/data_dir.hpp"

// A live job's private files. They stay out of the database, so that deleting them leaves no copy.
namespace store {

void write_caller_environment(const DataDir& data_dir, std::string_view job_id,
                              const jobspec::StringMap& environment);
// Empty once the job has ended.
[[nodiscard]] jobspec::StringMap read_caller_environment(const DataDir& data_dir,
                                                         std::string_view job_id);

}  // namespace store
