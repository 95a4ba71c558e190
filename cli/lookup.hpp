#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "store/store.hpp"

// From what the user typed to a job, an allocation or a task. Each throws with a message that
// lists the matches of an ambiguous prefix, or suggests what may have been meant.
namespace cli {

// For reading. Throws if no job has ever been run there.
[[nodiscard]] store::Store open_store(const Arguments& arguments);

// By exact id or unique prefix. A prefix of a parent's id means the parent, not its children.
[[nodiscard]] std::string find_job_id(store::Store& store, std::string_view id);
[[nodiscard]] model::JobState find_job(store::Store& store, std::string_view id);
[[nodiscard]] model::JobVersion find_version(store::Store& store, std::string_view job_id,
                                             long long number);
[[nodiscard]] const jobspec::Group& find_group(const jobspec::Job& job, std::string_view name);
// Throws if none of the job's groups has a task of that name.
void require_task(const jobspec::Job& job, const std::string& name);
// Throws if the job has ended or is stopping.
void require_live(const model::JobState& job);

// What a periodic or parameterized job has launched.
[[nodiscard]] std::vector<store::JobSummary> children_of(store::Store& store,
                                                         const std::string& job_id);
// Whether the job has work to do and no supervisor to do it, as after a reboot.
[[nodiscard]] bool lacks_supervisor(store::Store& store, const std::string& job_id);

// By exact id or unique prefix; with none, the latest.
[[nodiscard]] model::Alloc find_alloc(store::Store& store, const std::optional<std::string>& id);
// For -job: the job's newest allocation, a live one if there is any. Given a task, one that has it.
[[nodiscard]] model::Alloc find_alloc_of_job(store::Store& store, std::string_view job_id,
                                             const std::optional<std::string>& task = {});

// From -task, or the second operand.
[[nodiscard]] std::optional<std::string> task_named(const Arguments& arguments);
// The task of that name; with none, the allocation's only task.
[[nodiscard]] const model::TaskState& choose_task(const model::Alloc& alloc,
                                                  const std::optional<std::string>& name);

[[noreturn]] void refuse_ambiguous(std::string_view prefix, std::string_view kind,
                                   std::vector<std::string> matches);

// `no KIND "name"`, with a suggestion or else the names that there are.
[[nodiscard]] std::string no_such(std::string_view kind, std::string_view name,
                                  const std::vector<std::string>& names);

}  // namespace cli
