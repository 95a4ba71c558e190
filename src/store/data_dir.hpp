#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/fd.hpp"

namespace store {

// Where everything lies in a data dir.
class DataDir {
 public:
  explicit DataDir(std::string root) : root_(std::move(root)) {}
  // The flag, else $RUNNER_DATA_DIR, else $XDG_STATE_HOME/runner, else ~/.local/state/runner.
  [[nodiscard]] static DataDir locate(const std::optional<std::string>& flag);

  // Makes it, private to this user, or throws with why it cannot be used.
  void prepare() const;

  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] std::string database() const { return root_ + "/state.db"; }
  [[nodiscard]] std::string database_lock() const { return root_ + "/state.lock"; }
  [[nodiscard]] std::string reserve() const { return root_ + "/state.reserve"; }
  [[nodiscard]] std::string port_locks() const { return root_ + "/ports.lock"; }
  [[nodiscard]] std::string supervisor_log() const { return root_ + "/supervisor.log"; }
  [[nodiscard]] std::string volume(std::string_view source) const;

  // Holds the files below while the job is live.
  [[nodiscard]] std::string job_folder(std::string_view job_id) const;
  [[nodiscard]] std::string socket(std::string_view job_id) const;
  [[nodiscard]] std::string caller_environment(std::string_view job_id) const;
  [[nodiscard]] std::string payload(std::string_view job_id) const;
  [[nodiscard]] std::string run_journal(std::string_view job_id, std::string_view run_id) const;

  // Holds alloc/, which the tasks share, and a folder for each task.
  [[nodiscard]] std::string alloc_folder(std::string_view alloc_id) const;
  [[nodiscard]] std::string logs_folder(std::string_view alloc_id) const;

  // Only the holder of a job's lock writes that job. An empty Fd if another process has it.
  [[nodiscard]] os::Fd try_lock_job(std::string_view job_id) const;
  // Whether a supervisor holds it, or is about to take over from one that crashed.
  [[nodiscard]] bool is_supervised(std::string_view job_id) const;

 private:
  [[nodiscard]] std::string job_locks() const { return root_ + "/jobs.lock"; }

  std::string root_;
};

// Where a task's log lies: LOGS/TASK.stdout.N.
enum class Stream { out, err };
[[nodiscard]] std::string log_file(std::string_view logs_folder, std::string_view task,
                                   Stream stream, std::uint64_t index);

struct LogFileRange {
  std::uint64_t oldest = 0;
  std::uint64_t newest = 0;
};
// Nothing if the task has no log file for that stream.
[[nodiscard]] std::optional<LogFileRange> find_log_files(const std::string& logs_folder,
                                                         std::string_view task, Stream stream);

}  // namespace store
