#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "store/store.hpp"

// What housekeeping asks of the database.
namespace store {

struct FinishedAlloc {
  std::string id;
  std::string job_id;
  std::uint64_t bytes = 0;  // 0 until it has been measured.
};

struct FinishedTotals {
  std::int64_t allocs = 0;
  std::int64_t bytes = 0;
};

// Of those whose size has been recorded.
[[nodiscard]] FinishedTotals finished_totals(Store& store);
// In the order in which they ended.
[[nodiscard]] std::vector<FinishedAlloc> finished_allocs(Store& store);
// All of a job's, for when it has ended.
[[nodiscard]] std::vector<FinishedAlloc> allocs_to_purge(Store& store, std::string_view job_id);

[[nodiscard]] std::vector<std::string> unmeasured_allocs(Store& store);
void record_sizes(Store& store, const std::map<std::string, std::uint64_t>& bytes_by_alloc);

// Keeps the latest `kept`, the latest stable one and those that an allocation has.
void erase_old_versions(Store& store, std::string_view job_id, int kept);

}  // namespace store
