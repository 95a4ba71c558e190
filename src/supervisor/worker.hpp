#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "codec/channel.hpp"
#include "supervisor/context.hpp"

namespace supervisor {

// A process on an errand. Destroying this ends it. A callback may destroy it, and none is called
// from the constructor.
class Worker {
 public:
  struct Callbacks {
    std::function<void(const model::report::Any&)> on_report;
    std::function<void(const model::CheckResult&)> on_check;
    // Exactly one of these is called, last.
    std::function<void(const news::Done&)> on_done;
    std::function<void(const model::report::StartFailed&)> on_failure;
  };

  Worker(Context& context, const errand::Any& errand, Callbacks callbacks);

 private:
  void hear(const std::string& line);
  void fail(const model::report::StartFailed& failure);

  Callbacks callbacks_;
  std::optional<codec::LoopChannel> line_;
  std::optional<os::Timer> failure_timer_;
};

}  // namespace supervisor
