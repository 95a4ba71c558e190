#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/store.hpp"

// Removing what has finished. Nothing live is touched, nor any job whose lock another process
// holds. These block for as long as the deletions take. The store must be open for writing.
namespace housekeeping {

// What a data dir keeps of finished allocations. Past either bound, the oldest go.
struct Bounds {
  std::int64_t allocs = 20'000;
  std::int64_t bytes = std::int64_t{2} << 30;
};

// How many of its latest versions a job keeps, beside those in use and the latest stable one.
inline constexpr int versions_kept = 100;

// Removes a job's rows and folders, the one with its socket included. For the holder of its lock.
// A folder that cannot be removed is no error: collect_all() tries it again.
void purge(store::Store& store, const std::string& job_id);

// Brings the data dir back within its bounds. For the holder of `job_id`'s lock. That job itself
// stays, whatever its size, and loses at most allocations that have been replaced.
void after_job(store::Store& store, const std::string& job_id, const Bounds& bounds = {});

struct Collected {
  std::size_t jobs = 0;
  std::size_t allocs = 0;
  std::uint64_t bytes = 0;
  std::vector<std::string> stuck;  // Folders that could not be removed.
};

// `system gc`: removes all that has finished, and folders that belong to no allocation.
Collected collect_all(store::Store& store);

}  // namespace housekeeping
