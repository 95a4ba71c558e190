#pragma once

#include <string>
#include <vector>

#include "cli/reports/record.hpp"
#include "control/protocol.hpp"

namespace cli {

// The first lines of a run: what has become of the submission.
[[nodiscard]] std::vector<std::string> announcement(const std::string& job_id,
                                                    const control::Accepted& accepted,
                                                    bool is_verbose);

// The last screen: a line for each task, any hints, then the first cause and its last output.
[[nodiscard]] std::string format_summary(const JobRecord& job, bool has_full_ids);

// What the user should know even of a run that passed.
[[nodiscard]] std::vector<std::string> hints_for(const JobRecord& job);

// A line for each live allocation that has ports, for the first few.
[[nodiscard]] std::vector<std::string> format_addresses(std::span<const model::Alloc> allocs);

// What these allocations are waiting for, on one line. Empty if there is nothing.
[[nodiscard]] std::string format_waiting(std::span<const model::Alloc> allocs);

}  // namespace cli
