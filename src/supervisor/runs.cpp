#include "supervisor/runs.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/socket.hpp"

namespace supervisor {
namespace {

constexpr std::string_view journal_suffix = ".run";

}  // namespace

// They are downloaded once for each allocation, unless the jobspec has changed them since.
bool Runs::needs_artifacts(const model::Alloc& alloc, const model::TaskState& task) {
  const auto& artifacts = context_.job.group_of(alloc).find_task(task.name)->artifacts;
  if (artifacts.empty()) return false;
  std::erase_if(downloads_,
                [this](const auto& entry) { return !context_.job.find_alloc(entry.first.first); });
  auto& [fetched, start_before] = downloads_[{alloc.id, task.name}];
  // A start since the last download shows that it succeeded.
  if (fetched == artifacts && task.started_at != start_before) return false;
  fetched = artifacts;
  start_before = task.started_at;
  return true;
}

void Runs::carry_out(const model::effect::StartRun& effect) {
  const model::Alloc* alloc = context_.job.find_alloc(effect.run.alloc_id);
  const model::TaskState* task = alloc != nullptr ? alloc->find_task(effect.run.task) : nullptr;
  const bool is_still_wanted =
      task != nullptr && task->run_id == effect.run.run_id && !task->ending;
  if (!is_still_wanted || runs_.contains(effect.run.run_id)) return;
  Run& run = *(runs_[effect.run.run_id] = std::make_unique<Run>(context_, effect.run));
  run.start(needs_artifacts(*alloc, *task));
}

void Runs::carry_out(const model::effect::StopRun& effect) {
  if (const auto run = runs_.find(effect.run.run_id); run != runs_.end())
    return run->second->stop(effect.signal);
  context_.inbox.emplace_back(model::input::RunReport{effect.run, model::report::Abandoned{}});
}

void Runs::carry_out(const model::effect::SignalRun& effect) {
  if (const auto run = runs_.find(effect.run.run_id); run != runs_.end())
    run->second->signal(effect.signal);
}

void Runs::refresh() {
  for (const auto& [id, run] : runs_) run->refresh();
}

void Runs::release_ended() {
  std::erase_if(runs_, [this](const auto& entry) {
    if (entry.second->has_ended()) remove_journal(entry.first);
    return entry.second->has_ended();
  });
}

void Runs::remove_journal(const std::string& run_id) const {
  const std::string path = context_.host.data_dir.run_journal(context_.job.id, run_id);
  os::remove_file(path);
  os::remove_file(shim::socket_beside(path));
}

std::vector<std::string> Runs::journalled_runs() const {
  std::vector<std::string> ids;
  for (const std::string& name :
       os::list_folder(context_.host.data_dir.job_folder(context_.job.id))) {
    if (name.ends_with(journal_suffix))
      ids.push_back(name.substr(0, name.size() - journal_suffix.size()));
  }
  return ids;
}

bool Runs::has_survivor() const {
  return std::ranges::any_of(journalled_runs(), [this](const std::string& id) {
    return shim::read_journal(context_.host.data_dir.run_journal(context_.job.id, id)).is_locked;
  });
}

void Runs::adopt_all() {
  for (const model::Alloc& alloc : context_.job.allocs) {
    for (const model::TaskState& task : alloc.tasks) {
      if (!task.has_run()) continue;
      runs_[task.run_id] =
          std::make_unique<Run>(context_, model::RunRef{alloc.id, task.name, task.run_id});
      runs_[task.run_id]->adopt();
    }
  }
  sweep_unknown();
}

void Runs::write_all_off() {
  for (const model::Alloc& alloc : context_.job.allocs) {
    for (const model::TaskState& task : alloc.tasks) {
      if (!task.has_run()) continue;
      const model::RunRef run{alloc.id, task.name, task.run_id};
      const shim::JournalContents journal =
          shim::read_journal(context_.host.data_dir.run_journal(context_.job.id, run.run_id));
      for (const model::report::Any& report : journal.reports) {
        // A failure is likely to be the shutdown's doing, and must spend no attempt.
        const auto* exited = std::get_if<model::report::Exited>(&report);
        if (exited != nullptr && exited->exit.signal != 0) continue;
        context_.inbox.emplace_back(model::input::RunReport{run, report});
      }
      const std::string& driver = context_.job.group_of(alloc).find_task(task.name)->driver;
      sweep(run.run_id, {.alloc_id = alloc.id, .task = task.name, .driver = driver},
            task.stage == model::Stage::running ? task.handle : journal.handle());
    }
  }
  sweep_unknown();
}

void Runs::sweep_unknown() {
  for (const std::string& id : journalled_runs()) {
    if (runs_.contains(id) || sweepers_.contains(id)) continue;
    const std::string path = context_.host.data_dir.run_journal(context_.job.id, id);
    const shim::JournalContents journal = shim::read_journal(path);
    if (journal.claim && !journal.has_ended()) {
      sweep(id, *journal.claim, journal.handle());
      continue;
    }
    // A shim that still waits to be let go is woken by a call.
    const os::Fd call = os::connect_to(shim::socket_beside(path));
    remove_journal(id);
  }
}

void Runs::sweep(const std::string& run_id, const shim::Claim& claim,
                 const model::RunHandle& handle) {
  sweepers_[run_id] = std::make_unique<Sweeper>(
      context_, run_id, claim, handle, [this, run_id](const std::optional<std::string>& failure) {
        if (failure) log_line("cannot remove what is left of an old run: " + *failure);
        remove_journal(run_id);
        sweepers_.erase(run_id);
      });
}

}  // namespace supervisor
