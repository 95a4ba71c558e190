#pragma once

#include <optional>
#include <span>
#include <vector>

#include "store/store.hpp"

namespace store {

// The most events that are kept for one task. Older ones make way.
inline constexpr int events_kept = 1000;

// Stores one job, for the holder of its lock. It writes what differs from the last save, so the
// rules need not say what they changed.
class JobWriter {
 public:
  JobWriter(Store& store, model::JobState stored) : store_(store), stored_(std::move(stored)) {}

  [[nodiscard]] const model::JobState& stored() const { return stored_; }

  // All or nothing. `retired` holds the last states of allocations that have left the job, and
  // `services` is given when they have changed. False if there was nothing to write.
  bool save(const model::JobState& job, std::span<const model::Alloc> retired,
            std::span<const model::Event> events,
            const std::optional<std::vector<model::ServiceInstance>>& services, model::Wall now);

 private:
  struct Changes;
  [[nodiscard]] Changes compare(const model::JobState& job) const;
  void remember(const model::JobState& job, const Changes& changes);

  void write_head(const model::JobState& job);
  void write_versions(const model::JobState& job);
  void write_alloc(const model::Alloc& alloc, const model::Alloc* before, bool is_current,
                   model::Wall now);
  void write_event(const model::Event& event, const std::string& job_id);

  Store& store_;
  model::JobState stored_;
};

// Removes a job's rows. For the holder of its lock.
void erase_job(Store& store, std::string_view job_id);
void erase_alloc(Store& store, std::string_view alloc_id);

}  // namespace store
