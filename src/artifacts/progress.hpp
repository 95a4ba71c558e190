#pragma once

#include <chrono>
#include <string>

#include "artifacts/artifacts.hpp"

namespace artifacts {

// Passes on news now and then. A quick download says nothing.
class Progress {
 public:
  explicit Progress(const Context& context) : context_(context) {}

  template <class Describe>
  void tell(const Describe& describe) {
    if (!context_.progress || Clock::now() < last_ + context_.progress_interval) return;
    last_ = Clock::now();
    context_.progress(describe());
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Context& context_;
  Clock::time_point last_ = Clock::now();
};

[[nodiscard]] inline std::string mebibytes(std::uint64_t bytes) {
  return std::to_string(bytes >> 20) + " MiB";
}

}  // namespace artifacts
