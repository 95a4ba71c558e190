#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/remote/cluster.hpp"
#include "model/alloc.hpp"

namespace cli::remote {

// One of Nomad's allocations, in runner's terms.
struct Alloc {
  Json raw;
  model::Alloc state;                                       // With its cause, if it has failed.
  std::map<std::string, std::vector<model::Event>> events;  // Each task's last ten, oldest first.

  [[nodiscard]] std::string status() const { return raw["ClientStatus"].text(); }
  [[nodiscard]] bool is_wanted() const { return state.desired == model::DesiredStatus::run; }
  [[nodiscard]] bool is_replaced() const { return !state.next_id.empty(); }
};

// From a whole allocation, or from an entry of a list.
[[nodiscard]] Alloc read_alloc(const Json& raw);

// Oldest first.
[[nodiscard]] std::vector<Alloc> allocs_of(const Cluster& cluster, const std::string& job_id);

}  // namespace cli::remote
