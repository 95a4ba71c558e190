#pragma once

#include <string>

#include "drivers/launch.hpp"
#include "model/job_state.hpp"
#include "store/data_dir.hpp"

// What a task is told about itself, and what its driver is handed.
namespace setup {

struct Host {
  store::DataDir data_dir;
  std::string node_id;
  jobspec::StringMap caller_environment;
};

// One task of one allocation, or with no task the group itself. It refers to its arguments.
class TaskContext {
 public:
  TaskContext(const Host& host, const model::JobState& job, const model::Alloc& alloc,
              const jobspec::Task* task);

  // NOMAD_*, RUNNER_*, what `env = true` templates have written, and the task's own.
  // The value of ${name}: a variable of the environment, node.* or attr.*.
  [[nodiscard]] std::optional<std::string> lookup(const std::string& name) const;
  // A ${name} that has no value stays as written, so that shell code works.
  [[nodiscard]] std::string interpolate(std::string_view text) const;
  [[nodiscard]] jobspec::Strings interpolate(const jobspec::Strings& texts) const;
  // The place on the host of a template's or an artifact's path. Throws if it lies outside the
  // allocation's folder.
  [[nodiscard]] std::string host_path(const std::string& path) const;
  // The address at which this task reaches a port that is bound on this host.
  [[nodiscard]] std::string reachable_ip(const std::string& host_ip) const;

  [[nodiscard]] std::string task_folder() const;
  // For the task's current run.
  [[nodiscard]] drivers::Launch launch() const;

 private:
  void add_identity();
  void add_folders();
  void add_meta();
  void add_ports();
  void add_outcome();
  void add_own_variables();
  [[nodiscard]] std::vector<drivers::Mount> mounts() const;

  const Host& host_;
  const model::JobState& job_;
  const model::Alloc& alloc_;
  const jobspec::Group& group_;
  const jobspec::Task* task_;
  bool is_isolated_ = false;
  bool has_own_network_ = false;
  jobspec::StringMap environment_;
};

[[nodiscard]] drivers::Sandbox sandbox_of(const Host& host, const model::JobState& job,
                                          const model::Alloc& alloc);

}  // namespace setup
