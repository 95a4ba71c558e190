#include "cli/remote/feed.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/logs/labels.hpp"

namespace cli::remote {
namespace {

using model::Event;
using model::EventType;

constexpr std::uint64_t lines_on_joining = 10;
constexpr std::size_t longest_held = 65'536;
constexpr std::size_t longest_recent = 16'384;
constexpr std::size_t most_events_kept = 1000;

bool is_same_event(const Event& one, const Event& other) {
  return one.time == other.time && one.type == other.type;
}

// Nomad lists them by name.
std::vector<const model::TaskState*> in_order_of(const jobspec::Group* group, const Alloc& alloc) {
  std::vector<const model::TaskState*> states;
  states.reserve(alloc.state.tasks.size());
  for (const model::TaskState& state : alloc.state.tasks) states.push_back(&state);
  if (group == nullptr) return states;
  std::ranges::stable_sort(states, {}, [&](const model::TaskState* state) {
    return std::ranges::find(group->tasks, state->name, &jobspec::Task::name);
  });
  return states;
}

}  // namespace

Feed::Feed(const Cluster& cluster, const jobspec::Job& job, Audience& audience, Warn warn)
    : cluster_(cluster),
      job_(std::make_shared<const jobspec::Job>(job)),
      label_width_(widest_label(job)),
      audience_(audience),
      warn_(std::move(warn)) {}

Feed::Followed& Feed::follow(const model::Alloc& alloc, const std::string& name) {
  const auto [entry, is_new] = tasks_.try_emplace({alloc.id, name});
  Followed& task = entry->second;
  if (!is_new) return task;
  // An allocation of another version may have a group or a task that this file has not.
  const jobspec::Group stand_in{.name = alloc.group};
  const jobspec::Group* known = job_->find_group(alloc.group);
  const jobspec::Group& group = known != nullptr ? *known : stand_in;
  const jobspec::Task* spec = group.find_task(name);
  task.member = {.alloc_id = alloc.id,
                 .alloc_name = alloc.name(),
                 .job_id = alloc.job_id,
                 .label = label_of(*job_, group, alloc.index, name),
                 .label_width = label_width_,
                 .number = tasks_.size() - 1,
                 .spec = spec != nullptr
                             ? std::shared_ptr<const jobspec::Task>(job_, spec)
                             : std::make_shared<const jobspec::Task>(jobspec::Task{.name = name})};
  if (task.member.spec->logs.disabled) return task;
  for (const store::Stream stream : {store::Stream::out, store::Stream::err}) {
    task.outputs.push_back({TaskLog(cluster_, alloc.id, name, stream)});
  }
  return task;
}

void Feed::join(const Alloc& alloc) {
  for (const model::TaskState& state : alloc.state.tasks) {
    Followed& task = follow(alloc.state, state.name);
    task.events = alloc.events.at(state.name);
    task.is_joined_late = state.started_at.has_value();
  }
}

// Nomad keeps a task's last ten, so those that came between two looks may be gone.
std::vector<Event> Feed::unseen_events(Followed& task, const std::vector<Event>& recent) {
  std::vector<Event> unseen;
  for (const Event& event : recent) {
    const auto is_it = [&](const Event& seen) { return is_same_event(seen, event); };
    if (std::none_of(task.events.rbegin(), task.events.rend(), is_it)) unseen.push_back(event);
  }
  constexpr std::size_t kept_by_nomad = 10;
  if (unseen.size() >= kept_by_nomad && unseen.front().type != EventType::received) {
    warn_(fmt::format("some events of {} may be missing: Nomad keeps only the last ten",
                      task.member.label));
  }
  if (task.events.size() > most_events_kept) {
    task.events.erase(task.events.begin(), task.events.begin() + most_events_kept / 2);
  }
  task.events.insert(task.events.end(), unseen.begin(), unseen.end());
  return unseen;
}

bool Feed::catch_up(std::span<const Alloc> allocs) {
  std::vector<Event> events;
  std::vector<Followed*> running;
  for (const Alloc& alloc : allocs) {
    for (const model::TaskState& state : alloc.state.tasks) {
      Followed& task = follow(alloc.state, state.name);
      task.has_started = state.started_at.has_value();
      std::ranges::move(unseen_events(task, alloc.events.at(state.name)),
                        std::back_inserter(events));
      if (state.stage == model::Stage::running && !alloc.state.is_over()) running.push_back(&task);
    }
  }
  bool has_news = !events.empty();
  tell_events(std::move(events));
  for (Followed* task : running) has_news |= tell_output(*task, Rest::hold);
  return has_news;
}

void Feed::tell_events(std::vector<Event> events) {
  std::ranges::stable_sort(events, {}, &Event::time);
  if (std::ranges::count(events, EventType::terminated, &Event::type) > 0) await_log_flush();
  for (const Event& event : events) {
    Followed& task = tasks_.at({event.alloc_id, event.task});
    if (event.type == EventType::terminated) tell_output(task, Rest::tell);
    audience_.on_event(task.member, event);
  }
}

void Feed::finish() {
  for (auto& [key, task] : tasks_) {
    if (!task.is_joined_late) tell_output(task, Rest::tell);
  }
}

bool Feed::tell_output(Followed& task, Rest rest) {
  if (!task.has_started || !audience_.wants_output_of(task.member)) return false;
  bool has_news = false;
  for (Output& output : task.outputs) {
    const bool has_grown = read(task, output);
    if (rest == Rest::tell || !has_grown) tell_held(task, output, output.held.size());
    has_news |= has_grown;
  }
  task.is_joined_late = false;
  return has_news;
}

// The job's end matters more than its output, so a log that cannot be read ends nothing.
bool Feed::read(const Followed& task, Output& output) {
  bool has_grown = false;
  const auto take = [&](std::string_view bytes) {
    has_grown = true;
    output.held += bytes;
    const bool is_long = output.held.size() > longest_held;
    const std::size_t whole_lines = output.held.rfind('\n') + 1;
    tell_held(task, output, whole_lines == 0 && is_long ? output.held.size() : whole_lines);
  };
  const auto tell_gap = [&] {
    // What comes next is not the rest of an unfinished line.
    const std::string& latest = output.held.empty() ? output.recent : output.held;
    if (!latest.empty() && !latest.ends_with('\n')) take("\n");
    warn_(task.member.label + ": " + describe_rotation(output.log.stream()));
  };
  try {
    if (task.is_joined_late) take(output.log.last_lines(lines_on_joining));
    output.log.read({take, tell_gap});
    output.has_failed = false;
  } catch (const Failure& failure) {
    if (std::ranges::none_of(task.outputs, &Output::has_failed)) {
      warn_(fmt::format("cannot read the output of {}: {}", task.member.label, failure.what()));
    }
    output.has_failed = true;
  } catch (const http::Cancelled&) {
    return has_grown;  // The caller heeds the signal, and the next read goes on from here.
  }
  return has_grown;
}

void Feed::tell_held(const Followed& task, Output& output, std::size_t count) {
  if (count == 0) return;
  const std::string_view bytes = std::string_view(output.held).substr(0, count);
  audience_.on_output(task.member, output.log.stream(), bytes);
  output.recent += bytes;
  output.recent.erase(0, output.recent.size() - std::min(output.recent.size(), longest_recent));
  output.held.erase(0, count);
}

JobRecord Feed::record(model::Verdict verdict, std::span<const Alloc> allocs) {
  JobRecord job{.id = job_->id, .verdict = std::move(verdict)};
  const std::optional<model::Cause>& cause = job.verdict.cause;
  for (const Alloc& alloc : allocs) {
    for (const model::TaskState* state : in_order_of(job_->find_group(alloc.state.group), alloc)) {
      Followed& task = follow(alloc.state, state->name);
      TaskRecord& made = job.tasks.emplace_back(TaskRecord{
          .member = task.member,
          .state = *state,
          .events = task.events,
          .is_replaced = alloc.is_replaced(),
          .is_cause = cause && cause->alloc_id == alloc.state.id && cause->task == state->name});
      if (!made.is_cause || !task.has_started) continue;
      for (Output& output : task.outputs)
        made.fetched_output[output.log.stream()] = end_of(task, output);
    }
  }
  return job;
}

std::string Feed::end_of(const Followed& task, Output& output) {
  if (audience_.wants_output_of(task.member) && !task.is_joined_late) return output.recent;
  try {
    return output.log.last_bytes(longest_recent);
  } catch (const std::runtime_error& error) {
    warn_(fmt::format("cannot read the output of {}: {}", task.member.label, error.what()));
    return "";
  }
}

}  // namespace cli::remote
