#pragma once

#include <string>

#include "cli/reports/record.hpp"

namespace cli {

// A test case for each task. A job that did not pass always has a failure or an error.
[[nodiscard]] std::string junit_xml(const JobRecord& job);

}  // namespace cli
