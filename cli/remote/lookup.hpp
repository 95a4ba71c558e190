#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "cli/remote/alloc.hpp"

// From what the user typed to a cluster's job or allocation, by the rules of cli/lookup.hpp.
namespace cli::remote {

[[nodiscard]] Json find_job(const Cluster& cluster, const std::string& id);
// A dispatched job keeps its parent's block, but takes no dispatch itself.
[[nodiscard]] bool is_parameterized(const Json& job);
// What a periodic or parameterized job has launched. None, after a warning, if that is denied.
[[nodiscard]] std::vector<Json> children_of(const Cluster& cluster, const Json& job);

// The whole allocation that the first operand names, as an id or under -job. With none, the latest.
[[nodiscard]] Alloc chosen_alloc(const Cluster& cluster, const Arguments& arguments,
                                 const std::optional<std::string>& task = {});

[[nodiscard]] std::string alloc_path(std::string_view id);

// The allocation's group, in its own version of the job.
[[nodiscard]] Json group_of(const Alloc& alloc);

}  // namespace cli::remote
