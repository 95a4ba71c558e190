#include "cli/remote/alloc.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/logs/log.hpp"
#include "jobspec/support/text.hpp"
#include "model/verdict.hpp"

namespace cli::remote {
namespace {

using model::Event;
using model::EventType;
using model::Stage;

// A node that goes down after an allocation has failed never reports on its other tasks.
constexpr auto longest_pending_after_end = std::chrono::minutes(5);

Event read_event(const Json& raw, const std::string& alloc_id, const std::string& task) {
  Event event{.alloc_id = alloc_id,
              .task = task,
              .time = raw["Time"].time_or_epoch(),
              .message = raw["DisplayMessage"].text(),
              .fails_task = raw["FailsTask"].flag()};
  const auto names = names_of(event.type);
  const std::string type = raw["Type"].text();
  if (const auto name = std::ranges::find(names, type); name != names.end()) {
    event.type = static_cast<EventType>(name - names.begin());
  } else {
    event.type = EventType::driver;  // Some happen only in a cluster.
    event.message = event.message.empty() ? type : type + ": " + event.message;
  }
  if (event.type != EventType::terminated) return event;
  event.exit = {.code = raw["ExitCode"].count(),
                .signal = raw["Signal"].count(),
                .message = raw["Message"].text(),
                .oom_killed = raw["Details"]["oom_killed"].text() == "true"};
  return event;
}

// A failure's time only orders it among others, so the cluster's wall clock will do.
model::Cause blame(const Event& event, std::string_view what) {
  return {.alloc_id = event.alloc_id,
          .task = event.task,
          .message = fmt::format("task \"{}\" {}", event.task, what),
          .time = model::Steady(event.time.time_since_epoch())};
}

model::Cause blame_exit(const Event& event, const model::Exit& exit) {
  model::Cause cause = blame(event, model::exit_in_words(exit));
  if (exit.code == 0 && !exit.oom_killed) cause.message += ", though it should keep running";
  constexpr int highest_exit_code = 255;  // Windows has higher ones.
  if (exit.code > 0 && exit.code <= highest_exit_code) cause.exit_code = exit.code;
  return cause;
}

// What the events say of a task's last run.
struct LastRun {
  const Event* prompt = nullptr;   // Nomad set about ending it.
  const Event* ending = nullptr;   // It exited, or could not start.
  const Event* failure = nullptr;  // The task failed for good.
  bool is_to_run_again = false;

  LastRun() = default;
  explicit LastRun(const std::vector<Event>& events) {
    for (const Event& event : events) {
      const bool prompts =
          event.type == EventType::killing || event.type == EventType::restart_signaled;
      if (event.type == EventType::started) *this = LastRun();
      if (prompts && prompt == nullptr && ending == nullptr) prompt = &event;
      if (event.exit || explains_failed_start(event)) ending = &event;
      if (event.fails_task && failure == nullptr) failure = &event;
      is_to_run_again |= event.type == EventType::restarting;
    }
  }

  [[nodiscard]] const model::Exit* own_exit() const {
    return prompt == nullptr && ending != nullptr && ending->exit ? &*ending->exit : nullptr;
  }
};

std::optional<model::Cause> trouble_of(const LastRun& run) {
  if (const model::Exit* exit = run.own_exit()) {
    if (exit->code == 0 && run.failure == nullptr) return std::nullopt;
    return blame_exit(*run.ending, *exit);
  }
  if (run.ending != nullptr && !run.ending->exit &&
      (run.prompt == nullptr || run.failure != nullptr)) {
    return blame(*run.ending, "could not start: " + run.ending->message);
  }
  if (run.failure == nullptr) return std::nullopt;
  const Event& reason = run.prompt != nullptr ? *run.prompt : *run.failure;
  return blame(reason, "failed: " + reason.message);
}

model::TaskState read_task(const std::string& name, const Json& raw,
                           const std::vector<Event>& events) {
  const LastRun run(events);
  const std::string state = raw["State"].text();
  model::TaskState task{.name = name,
                        .stage = run.is_to_run_again ? Stage::delayed : Stage::waiting,
                        .failed = raw["Failed"].flag(),
                        .trouble = trouble_of(run),
                        .restarts = raw["Restarts"].count(),
                        .started_at = raw["StartedAt"].time(),
                        .finished_at = raw["FinishedAt"].time(),
                        .last_restart = raw["LastRestart"].time()};
  if (state == "running") task.stage = Stage::running;
  if (state == "dead") task.stage = Stage::dead;
  task.succeeded = task.stage == Stage::dead && run.own_exit() != nullptr && !task.trouble &&
                   !task.failed && !run.is_to_run_again;
  if (task.trouble && run.failure != nullptr) task.trouble->time = blame(*run.failure, "").time;
  return task;
}

// Nomad calls an allocation failed as soon as one task has, while the others are still to stop.
bool is_over(const Alloc& alloc) {
  const std::string status = alloc.status();
  if (status == "lost" || (status == "unknown" && !alloc.is_wanted())) return true;
  if (status != "complete" && status != "failed") return false;
  const auto count = [&](Stage stage) {
    return std::ranges::count(alloc.state.tasks, stage, &model::TaskState::stage);
  };
  const auto silence = std::chrono::system_clock::now() - alloc.state.modified_at;
  return count(Stage::dead) == std::ssize(alloc.state.tasks) ||
         (count(Stage::running) == 0 && silence > longest_pending_after_end);
}

// As on one host, an app that has died under a test fails the job, though the test has passed.
bool has_died_unmended(const Alloc& alloc, const model::Cause& trouble) {
  const auto is_stopped_earlier = [&](const model::TaskState& other) {
    return !other.succeeded && !other.trouble && other.started_at && other.finished_at &&
           other.finished_at->time_since_epoch() < trouble.time.time_since_epoch();
  };
  return alloc.state.is_over() && alloc.is_wanted() &&
         std::ranges::none_of(alloc.state.tasks, is_stopped_earlier);
}

std::optional<model::Cause> cause_of(const Alloc& alloc) {
  std::optional<model::Cause> first;
  for (const model::TaskState& task : alloc.state.tasks) {
    if (!task.trouble || !(task.failed || has_died_unmended(alloc, *task.trouble))) continue;
    if (!first || task.trouble->time < first->time) first = task.trouble;
  }
  const bool is_lost = alloc.status() == "lost";
  if (first || (!is_lost && alloc.status() != "failed")) return first;
  return model::Cause{.outcome = is_lost ? model::Outcome::lost : model::Outcome::failed,
                      .alloc_id = alloc.state.id,
                      .message = alloc.state.name() + ": " + alloc.raw["ClientDescription"].text(),
                      .time = model::Steady(alloc.state.modified_at.time_since_epoch())};
}

int index_in(std::string_view name) {
  name.remove_prefix(name.rfind('[') + 1);
  return static_cast<int>(jobspec::parse_integer(name.substr(0, name.find(']'))).value_or(0));
}

}  // namespace

Alloc read_alloc(const Json& raw) {
  Alloc alloc{.raw = raw};
  model::Alloc& state = alloc.state;
  state.id = raw["ID"].text();
  state.job_id = raw["JobID"].text();
  state.job_version = (raw["Job"].is_null() ? raw["JobVersion"] : raw["Job"]["Version"]).count();
  state.group = raw["TaskGroup"].text();
  state.index = index_in(raw["Name"].text());
  state.created_at = raw["CreateTime"].time_or_epoch();
  state.modified_at = raw["ModifyTime"].time_or_epoch();
  state.next_id = raw["NextAllocation"].text();
  state.health.healthy = raw["DeploymentStatus"]["Healthy"].flag_if_set();
  if (raw["DesiredStatus"].text() != "run") state.desired = model::DesiredStatus::stop;
  for (const auto& [name, task] : raw["TaskStates"].members()) {
    std::vector<Event>& events = alloc.events[name];
    for (const Json& event : task["Events"].items())
      events.push_back(read_event(event, state.id, name));
    state.tasks.push_back(read_task(name, task, events));
  }
  if (is_over(alloc)) state.progress = model::Progress::over;
  state.cause = cause_of(alloc);
  return alloc;
}

std::vector<Alloc> allocs_of(const Cluster& cluster, const std::string& job_id) {
  std::vector<Json> listed = cluster.get(job_path(job_id, "allocations")).items();
  std::ranges::sort(listed, {}, [](const Json& raw) {
    return std::pair(raw["CreateIndex"].number(), raw["Name"].text());
  });
  std::vector<Alloc> allocs;
  allocs.reserve(listed.size());
  for (const Json& raw : listed) allocs.push_back(read_alloc(raw));
  return allocs;
}

}  // namespace cli::remote
