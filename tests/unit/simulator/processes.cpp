#include <csignal>

#include "world.hpp"

namespace simulator {

using namespace std::chrono_literals;
namespace report = model::report;

void World::tell(const model::RunRef& run, const report::Any& report) {
  inbox_.emplace_back(model::input::RunReport{run, report});
  // A shim says it all again to a new supervisor.
  if (dice_.one_in(30)) inbox_.push_back(inbox_.back());
}

void World::start(const model::RunRef& run) {
  const model::Alloc* alloc = job_.find_alloc(run.alloc_id);
  const model::TaskState* task = alloc != nullptr ? alloc->find_task(run.task) : nullptr;
  if (task == nullptr || task->run_id != run.run_id || task->ending) return;
  if (!journals_.insert(run.run_id).second) return;
  witness_.started(run, turn_.now.steady);
  processes_[run.run_id] = {.run = run, .ignores_signals = dice_.one_in(5)};
  after(dice_.time(2s), [this, run] { come_to_life(run); });
}

void World::come_to_life(const model::RunRef& run) {
  const auto found = processes_.find(run.run_id);
  if (found == processes_.end()) return;
  if (dice_.one_in(failure_odds_ * 3)) {
    return end(run, report::StartFailed{.reason = "no such file", .is_permanent = dice_.one_in(2)});
  }
  found->second.is_running = true;
  tell(run, report::Started{});

  const model::Alloc& alloc = *job_.find_alloc(run.alloc_id);
  const jobspec::Task& task = *job_.group_of(alloc).find_task(run.task);
  if (!task.ready) witness_.came_up(run);
  if (task.ready && !dice_.one_in(failure_odds_)) {
    after(dice_.time(10s), [this, run] {
      if (!processes_.contains(run.run_id)) return;
      witness_.came_up(run);
      tell(run, report::Ready{});
    });
  }
  const jobspec::Hook hook = task.lifecycle.hook;
  const bool stays =
      task.lifecycle.sidecar || (hook == jobspec::Hook::main && !job_.spec().is_batch());
  const bool hangs = hook != jobspec::Hook::poststop || task.timeout;
  if (dice_.one_in(failure_odds_)) {
    after(dice_.time(1min), [this, run] { exit(run, dice_.pick({-1, 0, 1, 7, 137})); });
  } else if (!stays && !(hangs && dice_.one_in(failure_odds_ * 3))) {
    after(dice_.time(1min), [this, run] { exit(run, 0); });
  }
}

void World::stop(const model::RunRef& run, int signal) {
  const auto found = processes_.find(run.run_id);
  if (found == processes_.end()) {
    if (!journals_.insert(run.run_id).second) return;
    return after(0s, [this, run] { tell(run, report::Abandoned{}); });
  }
  witness_.signalled(run, signal);
  Process& process = found->second;
  if (!process.is_running && dice_.one_in(2)) {
    return after(0s, [this, run] { end(run, report::Abandoned{}); });
  }
  process.is_prompted = true;
  if (signal != SIGKILL && process.ignores_signals) return;
  // Not before it has started.
  after((process.is_running ? 0s : 2s) + dice_.time(signal == SIGKILL ? 10ms : 10s),
        [this, run, signal] { exit(run, signal == SIGKILL ? 137 : dice_.pick({0, 130})); });
}

void World::exit(const model::RunRef& run, int code) {
  const auto found = processes_.find(run.run_id);
  if (found != processes_.end())
    end(run, report::Exited{.exit = {code}, .was_prompted = found->second.is_prompted});
}

void World::end(const model::RunRef& run, const report::Any& report) {
  if (processes_.erase(run.run_id) == 0) return;
  const auto* exited = std::get_if<report::Exited>(&report);
  witness_.ended(run, exited != nullptr && exited->exit.code == 0 && !exited->was_prompted,
                 turn_.now.steady);
  tell(run, report);
}

}  // namespace simulator
