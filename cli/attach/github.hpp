#pragma once

#include "cli/attach/console.hpp"
#include "cli/reports/record.hpp"

namespace cli {

// Under GitHub Actions: an annotation for a failure, and a table in the step's summary.
void report_to_github(const JobRecord& job, Console& console);

}  // namespace cli
