#include "lifecycle/steps.hpp"

namespace lifecycle {
namespace {

using jobspec::Hook;
using model::Stage;

bool stays_for_poststop(const Task& task) { return task.spec.lifecycle.until_poststop; }

// What `lifecycle.after` waits for. A poststop task runs however the others have ended.
bool lets_pass(const Task& awaited, const Task& waiter) {
  if (waiter.is_poststop() && (awaited.is_dead() || !awaited.is_poststop())) return true;
  const bool is_start_enough = awaited.spec.ready || awaited.is_long_lived;
  return awaited.state.succeeded || (is_start_enough && awaited.state.has_been_up);
}

// The phases whose tasks may start. They follow from the tasks' states and are stored nowhere.
struct OpenPhases {
  bool prestart = true;
  bool main = true;
  bool poststart = true;
  bool poststop = true;

  explicit OpenPhases(const Allocation& alloc) {
    for (const Task& task : alloc.tasks) narrow_by(task);
    if (alloc.state.wind_down) {
      prestart = main = poststart = false;
    } else {
      poststop = false;
    }
  }

  void narrow_by(const Task& task) {
    const model::TaskState& state = task.state;
    if (task.is(Hook::prestart)) {
      main &= state.succeeded || (task.is_long_lived && state.has_been_up);
    } else if (state.ending && state.ending->purpose == model::Ending::Purpose::restart) {
      prestart = false;  // When all tasks restart, the old runs end before prestart begins.
    }
    if (task.is(Hook::main)) poststart &= state.succeeded || state.has_been_up;
    if (!task.is_poststop()) {
      poststop &= task.is_dead() || (stays_for_poststop(task) && !state.ending);
    }
  }

  [[nodiscard]] bool includes(Hook hook) const {
    switch (hook) {
      case Hook::prestart: return prestart;
      case Hook::main: return main;
      case Hook::poststart: return poststart;
      case Hook::poststop: return poststop;
    }
    return false;
  }
};

bool has_its_turn(const Allocation& alloc, const Task& task) {
  return std::ranges::all_of(task.spec.lifecycle.after, [&](const std::string& name) {
    const Task* awaited = alloc.find(name);
    return awaited == nullptr || lets_pass(*awaited, task);
  });
}

}  // namespace

void start_what_may_start(Allocation& alloc) {
  if (alloc.state.setup == model::Setup::preparing) return;
  const OpenPhases open(alloc);
  for (const Task& task : alloc.tasks) {
    if (task.state.stage != Stage::waiting || !open.includes(task.spec.lifecycle.hook)) continue;
    if (has_its_turn(alloc, task)) start_run(alloc, task);
  }
}

bool is_readiness_awaited(const Allocation& alloc, const Task& task) {
  return alloc.any([&](const Task& other) {
    if (other.state.stage != Stage::waiting || other.is_poststop()) return false;
    return other.comes_after(task) || (task.is(Hook::main) && other.is(Hook::poststart));
  });
}

}  // namespace lifecycle
