#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/remote/alloc.hpp"
#include "control/protocol.hpp"
#include "jobspec/job.hpp"

namespace cli::remote {

// One look at a job that was submitted, and what it means.
struct Outlook {
  Json job;  // Null once it has been purged.
  Json evaluations;
  Json deployment;
  std::vector<Alloc> allocs;

  [[nodiscard]] static Outlook read(const Cluster& cluster, const std::string& job_id);

  [[nodiscard]] bool is_stopped() const { return job.is_null() || job["Stop"].flag(); }
  [[nodiscard]] bool has_ended() const;
  // Null if it has been collected.
  [[nodiscard]] Json evaluation(const std::string& id) const;
  // When a replacement is due, if there is to be one.
  [[nodiscard]] std::optional<model::Wall> replacement_time(const Alloc& alloc) const;

  // The first failure that nothing made up for, or is going to.
  [[nodiscard]] std::optional<model::Cause> first_cause() const;
  // Why a submission's evaluation has not placed all that it should. Empty if nothing is wrong.
  [[nodiscard]] std::string why_unplaced(const control::Accepted& accepted) const;
  // Why the submitted version will not come up, though the job may live on.
  [[nodiscard]] std::optional<model::Cause> setback(const control::Accepted& accepted) const;

  // Whether every allocation of that version is there and in order, at this moment.
  [[nodiscard]] bool is_serving(const jobspec::Job& spec, const control::Accepted& accepted) const;
  [[nodiscard]] bool awaits_promotion(int version) const;

 private:
  [[nodiscard]] Json deployment_of(int version) const;
};

}  // namespace cli::remote
