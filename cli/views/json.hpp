#pragma once

#include <string>
#include <vector>

#include "cli/screens/catalog_screens.hpp"
#include "cli/screens/file_screens.hpp"
#include "cli/views/views.hpp"

// What each command prints for -json, under Nomad's field names.
namespace cli {

[[nodiscard]] std::string alloc_json(const AllocRecord& record, const AllocView& view);
[[nodiscard]] std::string alloc_list_json(store::Store& store,
                                          const std::vector<model::Alloc>& allocs);

[[nodiscard]] std::string job_list_json(const std::vector<store::JobSummary>& jobs,
                                        const std::vector<std::string>& unsupervised);
[[nodiscard]] std::string job_status_json(store::Store& store, const model::JobState& job,
                                          const JobView& view);
[[nodiscard]] std::string job_json(const model::JobState& job, const model::JobVersion& version);
// The same inside {"Job": ...}.
[[nodiscard]] std::string inspect_json(const model::JobState& job,
                                       const model::JobVersion& version);
[[nodiscard]] std::string history_json(const model::JobState& job,
                                       const std::vector<model::JobVersion>& versions);

// What a poststop task finds at RUNNER_TASK_STATES: the TaskStates of `alloc status -json`.
[[nodiscard]] std::string task_states_json(store::Store& store, const model::Alloc& alloc);

[[nodiscard]] std::string checks_json(const std::vector<CheckView>& checks);
[[nodiscard]] std::string folder_json(const std::vector<FileView>& files);
[[nodiscard]] std::string file_json(const FileView& file);

[[nodiscard]] std::string service_list_json(const std::vector<ServiceLine>& services);
[[nodiscard]] std::string service_json(const std::vector<model::ServiceInstance>& instances,
                                       const std::string& node_id);
[[nodiscard]] std::string variable_list_json(const std::vector<model::Variable>& variables);
[[nodiscard]] std::string variable_json(const model::Variable& variable);
// The reverse: the items of such a variable, or of a plain object. Throws, quoting none of it.
[[nodiscard]] jobspec::StringMap items_from_json(const std::string& text,
                                                 const std::string& source);

}  // namespace cli
