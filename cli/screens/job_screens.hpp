#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/screens/style.hpp"
#include "model/time.hpp"

// What `job status`, `job allocs` and `job history` print. A view is plain data in Nomad's words,
// so it does not matter to a screen where it came from.
namespace cli {

struct JobLine {
  std::string id;
  std::string type;
  int priority = 0;
  std::string status;
  model::Wall submitted_at;
};

struct AllocLine {
  std::string id;
  std::string eval_id;
  std::string node_id;
  std::string node_name;
  std::string group;
  int job_version = 0;
  std::string desired_status;
  std::string client_status;
  model::Wall created_at;
  model::Wall modified_at;
};

struct GroupCounts {
  std::string group;
  int queued = 0;
  int starting = 0;
  int running = 0;
  int failed = 0;
  int complete = 0;
  int lost = 0;
  int unknown = 0;
};

struct DelayedEvaluation {
  std::string group;
  std::string id;
  model::Wall due;
};

struct DeployedGroupView {
  std::string name;
  bool auto_revert = false;
  bool is_promoted = false;
  int desired = 0;
  int canaries = 0;
  int placed = 0;
  int healthy = 0;
  int unhealthy = 0;
  std::optional<model::Wall> progress_deadline;
};

struct DeploymentView {
  std::string id;
  std::string status;
  std::string description;
  std::vector<DeployedGroupView> groups;
};

struct ParametersView {
  std::string payload;
  std::vector<std::string> required_meta;
  std::vector<std::string> optional_meta;
};

struct JobView {
  JobLine line;
  std::string name;
  std::vector<std::string> datacenters;
  std::string name_space;

  bool is_periodic = false;
  std::optional<model::Wall> next_launch;
  std::optional<ParametersView> parameters;
  std::vector<JobLine> children;

  std::vector<GroupCounts> summary;
  std::vector<DelayedEvaluation> evaluations;
  std::optional<DeploymentView> deployment;
  std::vector<AllocLine> allocs;
};

struct VersionView {
  int number = 0;
  bool is_stable = false;
  model::Wall submitted_at;
  std::string diff;  // From the version before, ready to print. Empty: not shown.
};

[[nodiscard]] std::string job_list_screen(const std::vector<JobLine>& jobs);
[[nodiscard]] std::string job_screen(const JobView& job, const ScreenStyle& style);
[[nodiscard]] std::string short_job_screen(const JobView& job, const ScreenStyle& style);
[[nodiscard]] std::string alloc_list_screen(const std::vector<AllocLine>& allocs,
                                            const ScreenStyle& style);
[[nodiscard]] std::string history_screen(const std::vector<VersionView>& versions);

}  // namespace cli
