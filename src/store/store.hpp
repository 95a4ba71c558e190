#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/catalog.hpp"
#include "model/job_state.hpp"
#include "os/fd.hpp"
#include "store/data_dir.hpp"
#include "store/sqlite.hpp"

namespace store {

// A line of `job status`.
struct JobSummary {
  std::string id;
  std::string parent_id;
  std::string type;  // "batch", or "batch/periodic" and so on.
  int priority = 0;
  std::string status;  // "running", or "dead (stopped)" and so on.
  model::Wall submitted_at;
  bool needs_supervisor = false;
};

struct StoredEvent {
  std::int64_t sequence = 0;  // Rises through the whole data dir, and is never used again.
  model::Event event;
};

// The data dir's database. Each read sees one moment; snapshot() makes several see the same one.
class Store {
 public:
  // Creates and changes nothing, unless the format is old. Nothing if no job has ever been run.
  [[nodiscard]] static std::optional<Store> open_for_reading(const DataDir& data_dir);
  [[nodiscard]] static Store open_for_writing(const DataDir& data_dir);

  [[nodiscard]] const DataDir& data_dir() const { return data_dir_; }
  [[nodiscard]] Database& database() { return database_; }
  void snapshot(const std::function<void()>& read);
  // All or nothing, under the data dir's lock.
  void transaction(const std::function<void()>& write);
  // Leaves no copy of what was erased in the write-ahead log, and gives its room back.
  void empty_log();

  [[nodiscard]] std::string node_id();

  // By id.
  [[nodiscard]] std::vector<JobSummary> jobs(std::string_view id_prefix = "");
  // Those that have, or should have, a supervisor.
  [[nodiscard]] std::vector<std::string> awake_jobs();
  [[nodiscard]] std::optional<model::JobState> job(std::string_view id);
  [[nodiscard]] std::optional<model::JobVersion> version(std::string_view job_id, int number);
  // Newest first.
  [[nodiscard]] std::vector<model::JobVersion> versions(std::string_view job_id);

  [[nodiscard]] std::optional<model::Alloc> alloc(std::string_view id);
  [[nodiscard]] std::optional<model::Alloc> latest_alloc();
  // Newest first, earlier lives of the job included.
  [[nodiscard]] std::vector<model::Alloc> allocs_of(std::string_view job_id);
  [[nodiscard]] std::vector<model::Alloc> allocs_with_prefix(std::string_view prefix, int most);

  // Oldest first.
  [[nodiscard]] std::vector<model::Event> events_of(std::string_view alloc_id,
                                                    std::string_view task);
  [[nodiscard]] std::vector<StoredEvent> events_of(std::string_view alloc_id);
  // With those of the jobs that it has launched.
  [[nodiscard]] std::vector<StoredEvent> events_after(std::string_view job_id,
                                                      std::int64_t sequence);
  [[nodiscard]] std::int64_t last_event_sequence();

  // Those of jobs that have a supervisor: a reboot leaves none behind.
  [[nodiscard]] std::vector<model::ServiceInstance> services();

  [[nodiscard]] std::optional<model::Variable> variable(std::string_view path);
  [[nodiscard]] std::vector<model::Variable> variables(std::string_view path_prefix);
  // Gives the one that it replaces, whose time of creation it keeps.
  std::optional<model::Variable> put_variable(model::Variable variable);
  void remove_variable(std::string_view path);

 private:
  Store(DataDir data_dir, Database database, os::Fd lock);
  [[nodiscard]] std::vector<model::Alloc> read_allocs(Rows&& rows);
  void change_secrets(const std::function<void()>& write);

  DataDir data_dir_;
  Database database_;
  os::Fd lock_;
};

}  // namespace store
