#pragma once

#include <map>
#include <string>
#include <utility>

#include "jobspec/diff.hpp"

// What `job plan` and `job history -p` print of the differences between two jobs.
namespace cli {

// A remark for a group, under {group, ""}, or for a task, under {group, task}.
using DiffNotes = std::map<std::pair<std::string, std::string>, std::string>;

// Only `verbose` shows the contents of a job, a group or a task that is added or deleted whole.
[[nodiscard]] std::string diff_screen(const jobspec::Diff& job, const DiffNotes& notes,
                                      bool verbose);

}  // namespace cli
