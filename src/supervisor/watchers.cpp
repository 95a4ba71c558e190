#include "supervisor/watchers.hpp"

#include <utility>

namespace supervisor {

namespace report = model::report;

Watchers::Watchers(Context& context)
    : context_(context), retry_timer_(context.loop, [this] {
        for (const std::string& key : std::exchange(failed_, {})) workers_.erase(key);
      }) {}

void Watchers::follow_state() {
  wanted_.clear();
  for (const model::Alloc& alloc : context_.job.allocs) {
    for (const model::TaskState& task : alloc.tasks) {
      if (task.ready_by && !task.ending) watch_readiness(alloc, task);
    }
    for (const model::CheckState& check : alloc.checks) watch_check(alloc, check);
  }
  std::erase_if(workers_, [this](const auto& entry) { return !wanted_.contains(entry.first); });
}

bool Watchers::lacks(const std::string& key) {
  wanted_.insert(key);
  return !workers_.contains(key);
}

void Watchers::try_again_later(const std::string& key) {
  failed_.push_back(key);
  if (!retry_timer_.is_started()) retry_timer_.start(std::chrono::milliseconds(500));
}

void Watchers::watch_readiness(const model::Alloc& alloc, const model::TaskState& task) {
  const std::optional<jobspec::Ready>& ready =
      context_.job.group_of(alloc).find_task(task.name)->ready;
  // The shim looks for a log line.
  if (!ready || !ready->log.empty() || !lacks(task.run_id)) return;
  const model::RunRef run{alloc.id, task.name, task.run_id};
  const auto tell = [this, run](const report::Any& report) {
    context_.inbox.emplace_back(model::input::RunReport{run, report});
  };
  workers_[task.run_id] = std::make_unique<Worker>(
      context_, errand::AwaitReadiness{context_.subject(alloc.id, task.name)},
      Worker::Callbacks{.on_report = tell,
                        .on_done = [](const news::Done&) {},
                        .on_failure =
                            [this, tell, run](const report::StartFailed& failure) {
                              tell(report::Waiting{failure.reason});
                              try_again_later(run.run_id);
                            }});
}

void Watchers::watch_check(const model::Alloc& alloc, const model::CheckState& check) {
  // A group's check outlasts its tasks' runs. A new worker finds the new process, and probes often
  // until it passes.
  std::string key = check.watch_id;
  for (const model::TaskState& task : alloc.tasks) {
    if (check.task.empty() && task.stage == model::Stage::running) key += task.run_id;
  }
  if (!lacks(key)) return;
  const auto tell = [this, alloc_id = alloc.id,
                     watch_id = check.watch_id](const model::CheckResult& result) {
    context_.inbox.emplace_back(model::input::CheckChanged{alloc_id, watch_id, result});
  };
  workers_[key] = std::make_unique<Worker>(
      context_, errand::WatchCheck{context_.subject(alloc.id), check.watch_id},
      Worker::Callbacks{.on_check = tell,
                        .on_done = [](const news::Done&) {},
                        .on_failure =
                            [this, tell, key](const report::StartFailed& failure) {
                              tell({model::CheckStatus::failure, 0, failure.reason});
                              try_again_later(key);
                            }});
}

}  // namespace supervisor
