#include "cli/logs/feed.hpp"

#include <algorithm>

namespace cli {
namespace {

using model::EventType;

constexpr auto longest_hold = std::chrono::milliseconds(250);
constexpr std::uint64_t lines_on_joining = 10;
constexpr std::size_t most_allocs_remembered = 4096;
constexpr store::Stream both_streams[] = {store::Stream::out, store::Stream::err};

// Where the output of the run that the first event belongs to ends, as far as can be told.
std::uint64_t end_of_run(const Log& log, std::uint64_t known,
                         std::span<const store::StoredEvent> events) {
  const model::Event& first = events.front().event;
  for (const auto& [sequence, event] : events) {
    const bool was_lost = event.exit && event.exit->code < 0;  // Nobody measured its output.
    if (event.logs && !was_lost && event.task == first.task && event.alloc_id == first.alloc_id) {
      return log.part_of(*event.logs);
    }
  }
  return log.end(known);
}

}  // namespace

Feed::Feed(store::Store& store, std::string job_id, Audience& audience)
    : store_(store), job_id_(std::move(job_id)), audience_(audience), roster_(store, job_id_) {}

void Feed::join() {
  std::vector<model::Alloc> allocs;
  store_.snapshot([&] {
    sequence_ = store_.last_event_sequence();
    for (const std::string& id : store_.awake_jobs()) {
      if (id != job_id_ && !id.starts_with(job_id_ + '/')) continue;
      std::optional<model::JobState> job = store_.job(id);
      if (!job || job->verdict || (id != job_id_ && job->spec().parent_id != job_id_)) continue;
      std::ranges::move(job->allocs, std::back_inserter(allocs));
    }
  });
  for (const model::Alloc& alloc : allocs) {
    const Tasks& tasks = admit(alloc);
    for (const model::TaskState& state : alloc.tasks) {
      if (state.stage != model::Stage::running || !tasks.contains(state.name)) continue;
      const auto& member = tasks.at(state.name).member;
      if (!audience_.wants_output_of(*member)) continue;
      for (const store::Stream stream : both_streams) {
        const Log log = member->log(stream);
        const std::uint64_t start = log.part_of(state.handle.logs);
        open(member, log, log.start_of_last_lines(lines_on_joining, start, log.end(start)));
      }
    }
  }
}

void Feed::replay(const std::function<std::vector<model::Alloc>()>& list_allocs) {
  std::vector<store::StoredEvent> events;
  store_.snapshot([&] {
    sequence_ = store_.last_event_sequence();
    for (const model::Alloc& alloc : list_allocs()) {
      for (auto& [name, task] : admit(alloc)) task.owes_beginning = true;
      std::ranges::move(store_.events_of(alloc.id), std::back_inserter(events));
    }
  });
  std::ranges::sort(events, {}, &store::StoredEvent::sequence);
  tell_events(events);
}

Feed::Tasks& Feed::admit(const model::Alloc& alloc) {
  const auto [entry, is_new] = allocs_.try_emplace(alloc.id);
  if (is_new && alloc.job_id == job_id_ && std::ranges::count(alloc_ids_, alloc.id) == 0) {
    alloc_ids_.push_back(alloc.id);
  }
  for (Member& member : roster_.members_of(alloc)) {
    Followed& task = entry->second[member.spec->name];
    if (!task.member) task.member = std::make_shared<const Member>(std::move(member));
  }
  return entry->second;
}

// An edit in place can add a task to an allocation that is already known.
Feed::Followed* Feed::find(const model::Event& event) {
  if (!allocs_.contains(event.alloc_id) || !allocs_[event.alloc_id].contains(event.task)) {
    const std::optional<model::Alloc> alloc = store_.alloc(event.alloc_id);
    if (!alloc || !admit(*alloc).contains(event.task)) return nullptr;
  }
  return &allocs_[event.alloc_id][event.task];
}

void Feed::open(const std::shared_ptr<const Member>& member, const Log& log,
                std::uint64_t position) {
  cursors_.try_emplace(log.path_stem(), Cursor{member, log, position});
  unread_.insert(log.path_stem());
  watch_.add(log.folder());
}

void Feed::tell_events(Events events) {
  for (; !events.empty(); events = events.subspan(1)) {
    const model::Event& event = events.front().event;
    Followed* task = find(event);
    if (task == nullptr) continue;
    const bool follows_output = event.type == EventType::started ||
                                event.type == EventType::ready ||
                                event.type == EventType::terminated;
    if (follows_output && audience_.wants_output_of(*task->member)) {
      for (const store::Stream stream : both_streams) tell_output_before(*task, stream, events);
      task->owes_beginning = false;
    }
    audience_.on_event(*task->member, event);
  }
}

void Feed::tell_output_before(Followed& task, store::Stream stream, Events events) {
  const model::Event& event = events.front().event;
  const Log log = task.member->log(stream);
  const std::string stem = log.path_stem();
  if (task.owes_beginning) open(task.member, log, 0);
  if (const auto found = cursors_.find(stem); found != cursors_.end()) {
    Cursor& cursor = found->second;
    tell_output(cursor, end_of_run(log, cursor.position, events),
                event.type == EventType::ready ? Rest::hold : Rest::tell);
  }
  if (event.type == EventType::started) {
    open(task.member, log, log.part_of(event.logs.value_or(model::LogPosition())));
  } else if (event.type == EventType::terminated) {
    cursors_.erase(stem);
    unread_.erase(stem);
  }
}

// An unfinished line stays in its file, so that memory is flat however many tasks there are.
void Feed::tell_output(Cursor& cursor, std::uint64_t end, Rest rest) {
  while (cursor.position < end) {
    Log::Piece piece = cursor.log.read(cursor.position, end);
    if (piece.start > cursor.position) {
      audience_.on_gap(*cursor.member, cursor.log.stream(), piece.start - cursor.position);
      cursor.position = piece.start;
    }
    if (const std::size_t last = piece.bytes.rfind('\n'); last != std::string::npos) {
      piece.bytes.resize(last + 1);
    } else if (rest == Rest::hold && piece.end() == end && !piece.bytes.empty()) {
      if (!cursor.held_since) cursor.held_since = Clock::now();
      held_.insert(cursor.log.path_stem());
      return;
    }
    audience_.on_output(*cursor.member, cursor.log.stream(), piece.bytes);
    cursor.position = piece.end();
    cursor.held_since.reset();
  }
  held_.erase(cursor.log.path_stem());
}

std::map<std::string, std::uint64_t> Feed::measure_changed_logs() {
  const ChangeWatch::Changes changes = watch_.take();
  std::map<std::string, std::uint64_t> ends;
  const auto measure = [&](const std::string& stem) {
    const auto found = cursors_.find(stem);
    if (found == cursors_.end() || ends.contains(stem)) return;
    ends[stem] = found->second.log.end(found->second.position);
  };
  if (changes.may_be_anywhere) {
    for (const auto& [stem, cursor] : cursors_) measure(stem);
  }
  for (const std::string& path : changes.paths) measure(path.substr(0, path.rfind('.') + 1));
  for (const std::string& stem : std::exchange(unread_, {})) measure(stem);
  for (const std::string& stem : held_) measure(stem);
  return ends;
}

void Feed::catch_up() {
  // Logs are measured before events are read. So if a measure reaches into a later run, the events
  // that come before that run are among those read.
  const std::map<std::string, std::uint64_t> ends = measure_changed_logs();
  std::vector<store::StoredEvent> events;
  store_.snapshot([&] {
    events = store_.events_after(job_id_, sequence_);
    sequence_ = std::max(sequence_, store_.last_event_sequence());
  });
  tell_events(events);
  for (const auto& [stem, end] : ends) {
    const auto found = cursors_.find(stem);
    if (found == cursors_.end()) continue;
    Cursor& cursor = found->second;
    const bool is_overdue = cursor.held_since && Clock::now() - *cursor.held_since >= longest_hold;
    tell_output(cursor, end, is_overdue ? Rest::tell : Rest::hold);
  }
  // A periodic job makes allocations without end. Those still in use are looked up again.
  if (allocs_.size() > alloc_ids_.size() + most_allocs_remembered) allocs_.clear();
}

void Feed::finish() {
  catch_up();
  for (auto& [stem, cursor] : cursors_) {
    tell_output(cursor, cursor.log.end(cursor.position), Rest::tell);
  }
}

Patience Feed::patience() const {
  if (!unread_.empty()) return std::chrono::nanoseconds(0);
  return shorter(watch_.patience(), held_.empty() ? Patience() : longest_hold);
}

}  // namespace cli
