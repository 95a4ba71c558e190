#pragma once

#include <string>
#include <utility>

#include "model/turn.hpp"
#include "store/job_writer.hpp"
#include "supervisor/registry.hpp"

namespace supervisor {

// Keeps the stored job in step with the one in memory.
class Ledger {
 public:
  Ledger(Context& context, model::JobState& job, model::Turn& turn);

  // False if it could not be stored. The turn's events are then kept for the next try.
  bool commit();
  // Stores a change by itself, or else undoes it and throws.
  void all_or_nothing(const std::function<void()>& change);
  // For a job that has been purged.
  void close() { is_closed_ = true; }
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  // Why the last commit failed, or "".
  [[nodiscard]] const std::string& fault() const { return fault_; }
  // Each says whether it has happened since it was last asked.
  bool take_news() { return std::exchange(has_news_, false); }
  bool take_service_change() { return std::exchange(has_service_change_, false); }

 private:
  void roll_back();
  void collect_garbage();

  Context& context_;
  model::JobState& job_;
  model::Turn& turn_;
  store::JobWriter writer_;
  Registry registry_;
  std::string fault_;
  bool has_news_ = false;
  bool has_service_change_ = false;
  bool is_closed_ = false;
  std::size_t retired_since_collection_ = 0;
};

}  // namespace supervisor
