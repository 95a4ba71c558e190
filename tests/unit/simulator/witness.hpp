#pragma once

#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>

#include "model/job_state.hpp"
#include "model/turn.hpp"

namespace simulator {

struct Violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};
void require(bool holds, const char* promise);

// Checks runner's promises against what has really happened to the simulated processes, and not
// against what the rules believe.
class Witness {
 public:
  explicit Witness(const model::JobState& job) : job_(job) {}

  void started(const model::RunRef& run, model::Steady now);
  void came_up(const model::RunRef& run);
  void signalled(const model::RunRef& run, int signal);
  void ended(const model::RunRef& run, bool has_succeeded, model::Steady now);
  // A command or a template may now restart tasks outside their policy.
  void nudged();
  void forced() { is_forced_ = true; }
  void rebooted();

  void check_alloc(const model::Alloc& alloc);
  void check_verdict(const model::Verdict& verdict);

 private:
  struct TaskRecord {
    bool is_live = false;
    bool has_been_up = false;
    bool is_nudged = false;
    int starts = 0;
    int retries = 0;
    std::optional<model::Steady> ended_at;
    std::optional<model::Steady> succeeded_at;
  };
  struct AllocRecord {
    std::string group;
    int index = 0;
    bool was_canary = false;
    bool is_in_poststop = false;
    std::map<std::string, TaskRecord> tasks;
  };

  static void check_order(AllocRecord& record, const jobspec::Job& job, const jobspec::Group& group,
                          const jobspec::Task& task);
  static void check_retry(TaskRecord& record, const jobspec::Task& task, model::Steady now);
  void check_no_overlap(const std::string& alloc_id, const AllocRecord& record) const;

  const model::JobState& job_;
  std::map<std::string, AllocRecord> allocs_;
  std::set<std::string> run_ids_;
  bool is_forced_ = false;
};

}  // namespace simulator
