#include "cli/reports/record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/reports/text.hpp"

namespace cli {
namespace {

using model::EventType;

constexpr std::uint64_t longest_tail = 16'384;

std::string_view verb_for(model::Outcome outcome) {
  switch (outcome) {
    case model::Outcome::complete: return "succeeded";
    case model::Outcome::failed:
    case model::Outcome::timeout: return "failed";
    case model::Outcome::stopped: return "was stopped";
    case model::Outcome::lost: return "was lost";
  }
  return {};
}

const model::Event* last_of(const std::vector<model::Event>& events, EventType type) {
  const auto found = std::ranges::find(events.rbegin(), events.rend(), type, &model::Event::type);
  return found == events.rend() ? nullptr : &*found;
}

std::string end_of_log(const TaskRecord& task, store::Stream stream, std::uint64_t lines) {
  const model::Event* started = last_of(task.events, EventType::started);
  if (started == nullptr || !started->logs) return "";
  const Log log = task.member.log(stream);
  const std::uint64_t start = log.part_of(*started->logs);
  const std::uint64_t end = log.end(start);
  const std::uint64_t earliest = end - std::min(end - start, longest_tail);
  return log.read(log.start_of_last_lines(lines, earliest, end), end).bytes;
}

}  // namespace

Result TaskRecord::result() const {
  if (state.failed || is_cause) return Result::failed;
  if (state.succeeded) return Result::passed;
  if (!state.started_at) return Result::not_started;
  return state.stage == model::Stage::dead ? Result::stopped : Result::unfinished;
}

std::string TaskRecord::result_text() const {
  const bool was_never_ready = member.spec->ready && last_of(events, EventType::ready) == nullptr;
  switch (result()) {
    case Result::passed: return "passed";
    case Result::not_started: return "not started";
    case Result::unfinished: return std::string(model::state_name(state));
    case Result::stopped: return was_never_ready ? "stopped (never ready)" : "stopped";
    case Result::failed: break;
  }
  if (!state.started_at) return "failed to start";
  if (state.trouble && state.trouble->outcome == model::Outcome::timeout) return "timed out";
  if (state.trouble && state.trouble->exit_code) {
    return fmt::format("failed (exit {})", *state.trouble->exit_code);
  }
  return was_never_ready ? "failed (never ready)" : "failed";
}

std::optional<model::Duration> TaskRecord::elapsed() const {
  const auto first = std::ranges::find(events, EventType::started, &model::Event::type);
  if (first == events.end()) return std::nullopt;
  const model::Event* last = last_of(events, EventType::terminated);
  const bool is_running = state.stage == model::Stage::running || last == nullptr;
  return (is_running ? model::Wall(std::chrono::system_clock::now()) : last->time) - first->time;
}

int TaskRecord::retries() const {
  int count = 0;
  bool was_asked_for = false;
  for (const model::Event& event : events) {
    if (event.type == EventType::restart_signaled) was_asked_for = true;
    if (event.type == EventType::restarting && !std::exchange(was_asked_for, false)) ++count;
  }
  return std::min(count, state.restarts);
}

std::string TaskRecord::why_failed() const {
  if (state.trouble) return state.trouble->message;
  const auto event = std::ranges::find_if(events, &model::Event::fails_task);
  return event == events.end() ? result_text() : describe(*event);
}

std::string TaskRecord::last_output(store::Stream stream, std::uint64_t lines) const {
  const auto fetched = fetched_output.find(stream);
  std::string text = as_text(fetched != fetched_output.end() ? last_lines(fetched->second, lines)
                                                             : end_of_log(*this, stream, lines));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return text;
}

const TaskRecord* JobRecord::culprit() const {
  const auto found = std::ranges::find_if(tasks, &TaskRecord::is_cause);
  return found == tasks.end() ? nullptr : &*found;
}

std::string JobRecord::headline() const {
  const std::string_view verb = verb_for(verdict.outcome);
  const std::string reason = verdict.cause && !has_passed() ? verdict.cause->message : "";
  const bool says_more = !reason.empty() && reason != fmt::format("the job {}", verb);
  return fmt::format("Job \"{}\" {}{}", id, verb, says_more ? ": " + reason : "");
}

std::vector<TaskRecord> record_tasks(store::Store& store, Roster& roster,
                                     const model::Alloc& alloc) {
  std::map<std::string_view, const model::TaskState*> states;
  for (const model::TaskState& state : alloc.tasks) states[state.name] = &state;
  std::vector<TaskRecord> records;
  for (Member& member : roster.members_of(alloc)) {
    const model::TaskState* state = states[member.spec->name];
    if (state == nullptr) continue;
    records.push_back({.member = std::move(member),
                       .state = *state,
                       .events = store.events_of(alloc.id, state->name),
                       .is_replaced = !alloc.next_id.empty()});
  }
  return records;
}

JobRecord record_job(store::Store& store, Roster& roster, std::string job_id,
                     model::Verdict verdict, std::span<const model::Alloc> allocs) {
  JobRecord job{.id = std::move(job_id), .verdict = std::move(verdict)};
  const std::optional<model::Cause>& cause = job.verdict.cause;
  for (const model::Alloc& alloc : allocs) {
    for (TaskRecord& task : record_tasks(store, roster, alloc)) {
      task.is_cause = !job.has_passed() && cause && cause->alloc_id == alloc.id &&
                      cause->task == task.state.name;
      job.tasks.push_back(std::move(task));
    }
  }
  return job;
}

}  // namespace cli
