#pragma once

#include <vector>

#include "store/store.hpp"

namespace store {

// As Store::allocs_of, but it does not decode again those that `job` holds: they may be thousands.
// Call it in the snapshot in which `job` was read.
[[nodiscard]] std::vector<model::Alloc> with_past_allocs(Store& store, const model::JobState& job);

}  // namespace store
