#include "housekeeping/housekeeping.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "housekeeping/folders.hpp"
#include "os/files.hpp"
#include "store/job_writer.hpp"
#include "store/reserve.hpp"
#include "store/retention.hpp"

namespace housekeeping {
namespace {

using store::FinishedAlloc;

void remove_folder_of(store::Store& store, const std::string& alloc_id, Collected& collected) {
  std::string folder = store.data_dir().alloc_folder(alloc_id);
  if (!remove_alloc_folder(folder)) collected.stuck.push_back(std::move(folder));
}

// Folders go before rows, so that a removal that is cut short is found and finished later.
void remove_job(store::Store& store, const std::string& job_id, Collected& collected) {
  for (const FinishedAlloc& alloc : store::allocs_to_purge(store, job_id)) {
    remove_folder_of(store, alloc.id, collected);
    ++collected.allocs;
    collected.bytes += alloc.bytes;
  }
  os::remove_tree(store.data_dir().job_folder(job_id));
  store::erase_job(store, job_id);
  ++collected.jobs;
}

void remove_alloc(store::Store& store, const FinishedAlloc& alloc, Collected& collected) {
  remove_folder_of(store, alloc.id, collected);
  store::erase_alloc(store, alloc.id);
  ++collected.allocs;
  collected.bytes += alloc.bytes;
}

bool has_finished(const model::JobState& job) { return job.verdict && !job.needs_supervisor(); }

// A replacement may yet take over its predecessor's sticky disk.
bool is_needed(const model::JobState& job, const std::string& alloc_id) {
  return std::ranges::any_of(job.allocs, [&](const model::Alloc& alloc) {
    const bool is_heir = alloc.previous_id == alloc_id && alloc.setup == model::Setup::preparing;
    return alloc.id == alloc_id || (is_heir && !alloc.is_over());
  });
}

// Removes a replaced allocation alone, and any other with its whole job once that has finished.
class Collector {
 public:
  Collector(store::Store& store, std::string own_job)
      : store_(store), own_job_(std::move(own_job)) {}

  void collect(const FinishedAlloc& alloc) {
    turn_to(alloc.job_id);
    if (!job_) return;
    if (!is_needed(*job_, alloc.id)) return remove_alloc(store_, alloc, collected);
    collect_job(alloc.job_id);
  }

  void collect_job(const std::string& job_id) {
    turn_to(job_id);
    if (!job_ || job_id == own_job_ || !has_finished(*job_)) return;
    remove_job(store_, job_id, collected);
    job_.reset();
  }

  void remove_folders_only(const std::string& job_id) {
    turn_to(job_id);
    if (!job_ || !has_finished(*job_)) return;
    for (const FinishedAlloc& alloc : store::allocs_to_purge(store_, job_id)) {
      (void)remove_alloc_folder(store_.data_dir().alloc_folder(alloc.id));  // It is tried again.
    }
  }

  Collected collected;

 private:
  // The job is read under its lock, so it cannot come back to life while it is being removed.
  void turn_to(const std::string& job_id) {
    if (job_id == job_id_) return;
    job_id_ = job_id;
    lock_ = job_id == own_job_ ? os::Fd() : store_.data_dir().try_lock_job(job_id);
    job_ = lock_ || job_id == own_job_ ? store_.job(job_id) : std::nullopt;
  }

  store::Store& store_;
  std::string own_job_;
  std::string job_id_;
  os::Fd lock_;
  std::optional<model::JobState> job_;  // Nothing if it is locked or gone.
};

// A finished allocation no longer grows, so each is measured once.
void measure_new_allocs(store::Store& store) {
  std::map<std::string, std::uint64_t> sizes;
  for (const std::string& id : store::unmeasured_allocs(store)) {
    sizes.emplace(id, os::tree_size(store.data_dir().alloc_folder(id)));
  }
  if (!sizes.empty()) store::record_sizes(store, sizes);
}

// An allocation's row is stored before its folder is made, so one without a row is left over.
void remove_stray_folders(store::Store& store, Collected& collected) {
  for (const std::string& name : os::list_folder(store.data_dir().alloc_folder(""))) {
    const std::string folder = store.data_dir().alloc_folder(name);
    if (!is_alloc_id(name) || store.alloc(name) ||
        std::ranges::count(collected.stuck, folder) > 0) {
      continue;
    }
    collected.bytes += os::tree_size(folder);
    remove_folder_of(store, name, collected);
  }
}

}  // namespace

void purge(store::Store& store, const std::string& job_id) {
  Collected collected;
  remove_job(store, job_id, collected);
}

void after_job(store::Store& store, const std::string& job_id, const Bounds& bounds) {
  store::erase_old_versions(store, job_id, versions_kept);
  measure_new_allocs(store);
  const store::FinishedTotals totals = store::finished_totals(store);
  if (totals.allocs <= bounds.allocs && totals.bytes <= bounds.bytes) return;

  // Going a tenth below the count spares the next many jobs this work.
  const std::int64_t surplus_allocs =
      totals.allocs > bounds.allocs ? totals.allocs - bounds.allocs + bounds.allocs / 10 : 0;
  Collector collector(store, job_id);
  for (const FinishedAlloc& alloc : store::finished_allocs(store)) {
    if (std::cmp_greater_equal(collector.collected.allocs, surplus_allocs) &&
        std::cmp_greater_equal(collector.collected.bytes, totals.bytes - bounds.bytes)) {
      break;
    }
    collector.collect(alloc);
  }
}

Collected collect_all(store::Store& store) {
  Collector collector(store, "");
  const std::vector<store::JobSummary> jobs = store.jobs();
  if (store::is_short_of_room(store.data_dir())) {
    // Erasing rows takes room too.
    for (const store::JobSummary& job : jobs) collector.remove_folders_only(job.id);
  }
  if (store::is_short_of_room(store.data_dir())) store::spend_reserve(store.data_dir());
  measure_new_allocs(store);
  for (const store::JobSummary& job : jobs) {
    if (!job.needs_supervisor) collector.collect_job(job.id);
  }
  for (const FinishedAlloc& alloc : store::finished_allocs(store)) collector.collect(alloc);
  remove_stray_folders(store, collector.collected);
  store.empty_log();
  return collector.collected;
}

}  // namespace housekeeping
