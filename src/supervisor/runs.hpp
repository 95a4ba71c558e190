#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "model/turn.hpp"
#include "supervisor/run.hpp"

namespace supervisor {

// All of a job's runs.
class Runs {
 public:
  explicit Runs(Context& context) : context_(context) {}

  void carry_out(const model::effect::StartRun& effect);
  void carry_out(const model::effect::StopRun& effect);
  void carry_out(const model::effect::SignalRun& effect);
  void refresh();
  // Lets the shims of those that have ended go. Call it once their ends are stored.
  void release_ended();

  // For a new supervisor. Whether any shim of an earlier one is alive.
  [[nodiscard]] bool has_survivor() const;
  // One of these two follows. Both sweep up after runs that the job no longer knows.
  void adopt_all();
  void write_all_off();
  [[nodiscard]] bool is_sweeping() const { return !sweepers_.empty(); }

 private:
  [[nodiscard]] std::vector<std::string> journalled_runs() const;
  [[nodiscard]] bool needs_artifacts(const model::Alloc& alloc, const model::TaskState& task);
  void sweep_unknown();
  void sweep(const std::string& run_id, const shim::Claim& claim, const model::RunHandle& handle);
  void remove_journal(const std::string& run_id) const;

  Context& context_;
  std::unordered_map<std::string, std::unique_ptr<Run>> runs_;
  std::map<std::string, std::unique_ptr<Sweeper>> sweepers_;
  // What each task has downloaded, or is downloading, by allocation and task.
  std::map<std::pair<std::string, std::string>,
           std::pair<std::vector<jobspec::Artifact>, std::optional<model::Wall>>>
      downloads_;
};

}  // namespace supervisor
