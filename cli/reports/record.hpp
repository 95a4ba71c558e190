#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/logs/roster.hpp"

// What became of a job and each of its tasks. The last screen and every report are drawn from it.
namespace cli {

enum class Result { passed, failed, stopped, not_started, unfinished };

struct TaskRecord {
  Member member;
  model::TaskState state;
  std::vector<model::Event> events;
  bool is_replaced = false;  // A later allocation took over from its own.
  bool is_cause = false;     // Of the job's failure.
  std::map<store::Stream, std::string>
      fetched_output;  // Its end, if the logs are not on this host.

  [[nodiscard]] Result result() const;
  // "passed", "failed (exit 7)" and so on.
  [[nodiscard]] std::string result_text() const;
  // From its first start to its last end. Nothing if it never started.
  [[nodiscard]] std::optional<model::Duration> elapsed() const;
  // How often a run failed and another followed.
  [[nodiscard]] int retries() const;
  [[nodiscard]] std::string why_failed() const;
  // The end of what its last run wrote, as text.
  [[nodiscard]] std::string last_output(store::Stream stream, std::uint64_t lines) const;
};

struct JobRecord {
  std::string id;
  model::Verdict verdict;
  std::vector<TaskRecord> tasks;

  [[nodiscard]] bool has_passed() const { return verdict.outcome == model::Outcome::complete; }
  [[nodiscard]] const TaskRecord* culprit() const;
  // Such as: Job "smoke" failed: task "test" exited with code 7
  [[nodiscard]] std::string headline() const;
};

[[nodiscard]] std::vector<TaskRecord> record_tasks(store::Store& store, Roster& roster,
                                                   const model::Alloc& alloc);
[[nodiscard]] JobRecord record_job(store::Store& store, Roster& roster, std::string job_id,
                                   model::Verdict verdict, std::span<const model::Alloc> allocs);

}  // namespace cli
