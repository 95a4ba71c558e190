#include "cli/remote/placement.hpp"

#include <fmt/core.h>

#include "cli/screens/format.hpp"
#include "jobspec/support/text.hpp"

namespace cli::remote {
namespace {

std::string reasons_in(const Json& metrics) {
  std::vector<std::string> reasons;
  const auto add_counts = [&](const std::string& field, std::string_view before,
                              std::string_view after) {
    for (const auto& [name, nodes] : metrics[field].members()) {
      reasons.push_back(
          fmt::format("{}{}{} {}", before, name, after, format_count(nodes.number(), "node")));
    }
  };
  if (metrics["NodesEvaluated"].number() == 0) {
    reasons.emplace_back("no node is eligible in its datacenters and node pool");
  }
  add_counts("ConstraintFiltered", "the constraint \"", "\" rules out");
  add_counts("DimensionExhausted", "", " is exhausted on");
  for (const std::string& quota : metrics["QuotaExhausted"].texts()) {
    reasons.push_back("a quota is exhausted: " + quota);
  }
  return reasons.empty() ? "no node fits" : jobspec::join(reasons, ", ");
}

}  // namespace

std::string placement_failure(const Json& evaluation) {
  std::vector<std::string> groups;
  for (const auto& [group, metrics] : evaluation["FailedTGAllocs"].members()) {
    groups.push_back(fmt::format("group \"{}\" cannot be placed: {}", group, reasons_in(metrics)));
  }
  return jobspec::join(groups, "; ");
}

// The reasons are with the evaluation that gave up, and not always with the one that it left
// blocked.
std::string why_blocked(const Json& evaluations) {
  bool is_blocked = false;
  Json latest;
  for (const Json& evaluation : evaluations.items()) {
    is_blocked |= evaluation["Status"].text() == "blocked";
    const bool is_later = evaluation["ModifyIndex"].number() > latest["ModifyIndex"].number();
    if (is_later && !evaluation["FailedTGAllocs"].members().empty()) latest = evaluation;
  }
  return is_blocked ? placement_failure(latest) : "";
}

}  // namespace cli::remote
