#pragma once

#include <functional>
#include <string>

#include "setup/task_context.hpp"

namespace setup {

// Downloads all of the task's artifacts. Throws as artifacts::fetch does.
void fetch_artifacts(const Host& host, const model::JobState& job, const model::Alloc& alloc,
                     const jobspec::Task& task,
                     const std::function<void(const std::string&)>& progress);

}  // namespace setup
