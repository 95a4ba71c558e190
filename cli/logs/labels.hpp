#pragma once

#include <string>

#include "jobspec/job.hpp"

namespace cli {

// What goes before a task's lines, as short as the job allows: "web", or "front[2].web".
[[nodiscard]] std::string label_of(const jobspec::Job& job, const jobspec::Group& group, int index,
                                   const std::string& task);
[[nodiscard]] std::size_t widest_label(const jobspec::Job& job);

}  // namespace cli
