#pragma once

#include <map>
#include <memory>
#include <set>

#include "supervisor/worker.hpp"

namespace supervisor {

// The workers that probe readiness and run checks. They follow from the stored state alone, so a
// new supervisor has nothing to recover.
class Watchers {
 public:
  explicit Watchers(Context& context);

  void follow_state();

 private:
  void watch_readiness(const model::Alloc& alloc, const model::TaskState& task);
  void watch_check(const model::Alloc& alloc, const model::CheckState& check);
  // Notes that the worker is wanted, and says whether it is missing.
  bool lacks(const std::string& key);
  void try_again_later(const std::string& key);

  Context& context_;
  std::map<std::string, std::unique_ptr<Worker>> workers_;
  std::set<std::string> wanted_;
  std::vector<std::string> failed_;
  os::Timer retry_timer_;
};

}  // namespace supervisor
