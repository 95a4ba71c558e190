#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jobspec/job.hpp"
#include "model/alloc.hpp"

namespace model {

struct JobVersion {
  int number = 0;
  std::shared_ptr<const jobspec::Job> spec;
  Wall submitted_at;
  bool is_stable = false;  // A deployment of it has succeeded.
  bool operator==(const JobVersion&) const = default;
};

// What `job run` was told beside the jobspec.
struct RunOptions {
  std::string job_dir;     // Absolute, as are the other paths.
  std::string output_dir;  // Empty: none.
  bool ci = false;
  std::optional<Duration> timeout;
  std::optional<Duration> stop_timeout;
  jobspec::StringMap volumes;  // Source to folder.
  std::string publish_ip;      // Where ports are bound. Empty: loopback.
  bool operator==(const RunOptions&) const = default;
};

enum class DeploymentStatus { running, successful, failed, cancelled };

struct DeployedGroup {
  std::string name;
  int desired = 0;
  int desired_canaries = 0;
  int placed = 0;
  int healthy = 0;
  int unhealthy = 0;
  bool is_promoted = false;
  bool auto_revert = false;
  std::optional<Steady> progress_by;
  Wall progress_deadline;
  bool operator==(const DeployedGroup&) const = default;

  [[nodiscard]] bool awaits_promotion() const { return desired_canaries > 0 && !is_promoted; }
};

struct Deployment {
  std::string id;
  int job_version = 0;
  DeploymentStatus status = DeploymentStatus::running;
  std::string description;
  std::vector<DeployedGroup> groups;
  bool operator==(const Deployment&) const = default;
};

// How a job ended.
struct Verdict {
  Outcome outcome = Outcome::complete;
  int exit_code = 0;
  std::optional<Cause> cause;
  bool operator==(const Verdict&) const = default;
};

// The job is no longer wanted.
struct Stop {
  Outcome outcome = Outcome::stopped;  // `complete` when -ci stops a service that has passed.
  std::string reason;
  Steady time;
  bool purges = false;
  bool operator==(const Stop&) const = default;
};

// All of a job's state but its versions and allocations, which are stored one by one.
struct JobHead {
  std::string id;
  int version = 0;
  std::string eval_id;  // The latest evaluation.
  RunOptions options;
  // A life lasts from the submission of a job that is not live until it has a verdict.
  Wall life_began_at;
  Duration steady_offset{};  // From the machine's monotonic clock, during the boot named below.
  std::string boot_id;

  std::optional<Steady> timeout_at;
  std::optional<Stop> stop;
  bool is_suspending = false;  // The host is shutting down.
  std::optional<Verdict> verdict;
  std::optional<Wall> ended_at;
  bool is_wrapped_up = false;  // What follows the verdict, such as -output-dir, is done.

  std::vector<std::string> owners;  // Each an os::ProcessId.
  std::optional<Steady> contact_lost_at;

  std::optional<Deployment> deployment;  // The latest.
  // Why the latest submission did not come up. A revert or a reschedule may still mend the job.
  std::optional<Cause> setback;
  std::optional<Wall> next_launch;

  std::vector<std::string> recent_requests;  // So that one that is sent again acts once.
  bool operator==(const JobHead&) const = default;
};

enum class JobStatus { pending, running, dead };

struct JobState : JobHead {
  std::map<int, JobVersion> versions;  // The current one, the latest stable one and those in use.
  std::vector<Alloc> allocs;           // Of this life, but for those that are over and replaced.

  [[nodiscard]] bool exists() const { return !versions.empty(); }
  [[nodiscard]] const jobspec::Job& spec() const { return *versions.at(version).spec; }
  [[nodiscard]] const jobspec::Job& spec_of(const Alloc& alloc) const;
  [[nodiscard]] const jobspec::Group& group_of(const Alloc& alloc) const;
  [[nodiscard]] const Alloc* find_alloc(std::string_view alloc_id) const;
  [[nodiscard]] Alloc* find_alloc(std::string_view alloc_id);
  [[nodiscard]] JobStatus status() const;
  // How many more allocations of a group are wanted but cannot be placed yet.
  [[nodiscard]] int queued(const jobspec::Group& group) const;
  // Whether there is work for a supervisor. If so and there is none, the host has been rebooted.
  [[nodiscard]] bool needs_supervisor() const;
};

[[nodiscard]] std::span<const std::string_view> names_of(DeploymentStatus);
[[nodiscard]] std::span<const std::string_view> names_of(JobStatus);

}  // namespace model
