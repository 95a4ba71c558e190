#pragma once

#include <functional>
#include <optional>

#include "shim/journal.hpp"
#include "supervisor/worker.hpp"

namespace supervisor {

// Removes what is left of a run that has no shim. It tries for a few seconds, since the container
// engine may be on its way up.
class Sweeper {
 public:
  // Gets why something may be left, or nothing. It may destroy the sweeper.
  using OnEnd = std::function<void(const std::optional<std::string>&)>;

  Sweeper(Context& context, const std::string& run_id, const shim::Claim& claim,
          const model::RunHandle& handle, OnEnd on_end);

 private:
  void attempt();

  Context& context_;
  errand::Sweep errand_;
  OnEnd on_end_;
  int attempts_ = 0;
  os::Timer pause_;
  std::optional<Worker> worker_;
};

}  // namespace supervisor
