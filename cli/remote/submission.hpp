#pragma once

#include <optional>
#include <vector>

#include "cli/remote/alloc.hpp"
#include "control/protocol.hpp"
#include "jobspec/job.hpp"

namespace cli::remote {

// What the cluster held under a job's id, before it was submitted.
struct Before {
  Json job;
  std::vector<Alloc> allocs;
};
[[nodiscard]] Before look_before(const Cluster& cluster, const std::string& job_id);

// The job was sent, but no word came of what became of it.
struct Unconfirmed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Registers the job, so that a finished one runs again. Nomad's warnings become the notes.
[[nodiscard]] control::Accepted submit(const Cluster& cluster, const jobspec::Job& job,
                                       const Before& before,
                                       std::optional<long long> expected_index);

}  // namespace cli::remote
