#pragma once

#include <chrono>

namespace model {

using Duration = std::chrono::nanoseconds;
// For cron and for display.
using Wall = std::chrono::time_point<std::chrono::system_clock, Duration>;
// For deadlines. It never jumps within a boot, and carries on across one.
using Steady = std::chrono::time_point<std::chrono::steady_clock, Duration>;

struct Now {
  Steady steady;
  Wall wall;
};

// time + delay, but a delay of centuries does not overflow.
template <class Time>
[[nodiscard]] Time later(Time time, Duration delay) {
  return delay > Duration::zero() && time > Time::max() - delay ? Time::max() : time + delay;
}

}  // namespace model
