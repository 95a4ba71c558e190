#pragma once

#include <string>

#include "model/job_state.hpp"
#include "store/data_dir.hpp"

// An allocation's folders. Each function may be called again, and throws with the path and cause.
namespace setup {

// What its tasks share, and its volumes.
void make_alloc_folders(const store::DataDir& data_dir, const model::JobState& job,
                        const model::Alloc& alloc);
// With a sticky ephemeral_disk, moves alloc/data and each task's local/ from the one it replaces.
void inherit_sticky_data(const store::DataDir& data_dir, const model::JobState& job,
                         const model::Alloc& alloc);

[[nodiscard]] std::string volume_folder(const store::DataDir& data_dir, const model::JobState& job,
                                        const model::Alloc& alloc, const jobspec::Volume& volume);

// Where a poststop task finds every task's state, from the allocation's shared folder.
inline constexpr const char* task_states_file = "task-states.json";

}  // namespace setup
