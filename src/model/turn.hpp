#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/ids.hpp"
#include "model/input.hpp"

namespace model {

// What the rules ask of the world. Each but SignalRun may be asked for twice, and acts once.
namespace effect {

struct PrepareAlloc {
  std::string alloc_id;
};

struct ReleaseAlloc {
  std::string alloc_id;
};

struct StartRun {
  RunRef run;
};

struct StopRun {
  RunRef run;
  int signal = 0;  // 0: the driver's usual one.
};

struct SignalRun {
  RunRef run;
  int signal = 0;
};

struct LaunchChild {
  Wall due;
};

using Any = std::variant<PrepareAlloc, ReleaseAlloc, StartRun, StopRun, SignalRun, LaunchChild>;

}  // namespace effect

// What the rules are handed beside the state, and all that they give back.
struct Turn {
  Now now;
  Random random;

  std::vector<Event> events;
  std::vector<effect::Any> effects;
  std::vector<Alloc> retired;     // The last states of allocations that have left the job.
  std::optional<Steady> wake_at;  // The nearest deadline that has not passed.

  // Every deadline is tested here, so none can lack its wake-up.
  [[nodiscard]] bool is_due(const std::optional<Steady>& deadline) {
    if (!deadline) return false;
    if (*deadline <= now.steady) return true;
    wake_at = std::min(wake_at.value_or(*deadline), *deadline);
    return false;
  }

  [[nodiscard]] Steady after(Duration delay) const { return later(now.steady, delay); }
  [[nodiscard]] Wall wall_of(Steady time) const { return later(now.wall, time - now.steady); }
};

// Joins lambdas into one visitor.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace model
