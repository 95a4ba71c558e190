#pragma once

#include <nlohmann/json.hpp>

#include "cli/views/views.hpp"

// What the JSON of jobs, allocations and listings have alike.
namespace cli {

inline std::int64_t nanoseconds_of(model::Wall time) { return time.time_since_epoch().count(); }

inline nlohmann::json time_or_null(const std::optional<model::Wall>& time) {
  return time ? nlohmann::json(format_exact_time(*time)) : nlohmann::json();
}

template <class Range, class Convert>
nlohmann::json list_of(const Range& items, Convert convert) {
  nlohmann::json list = nlohmann::json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

[[nodiscard]] nlohmann::json version_object(const model::JobVersion& version);
// The entries of a list of one job's allocations.
[[nodiscard]] nlohmann::json alloc_stubs(store::Store& store,
                                         const std::vector<model::Alloc>& allocs);

}  // namespace cli
