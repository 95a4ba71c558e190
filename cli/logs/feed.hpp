#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/logs/change_watch.hpp"
#include "cli/logs/roster.hpp"

namespace cli {

// What a Feed tells, in the order in which it happened.
class Audience {
 public:
  [[nodiscard]] virtual bool wants_output_of(const Member& member) const = 0;
  virtual void on_event(const Member& member, const model::Event& event) = 0;
  // Whole lines, unless the last has been left unfinished for a while or is very long.
  virtual void on_output(const Member& member, store::Stream stream, std::string_view bytes) = 0;
  virtual void on_gap(const Member& member, store::Stream stream, std::uint64_t bytes) = 0;

 protected:
  ~Audience() = default;
};

// Merges a job's events, from the store, with its tasks' output, from the log files. The Started
// and Terminated events say where each run's output lies, and no byte is told twice.
class Feed {
 public:
  Feed(store::Store& store, std::string job_id, Audience& audience);

  // Begin with one of these, or with neither if the database was empty.
  // From now on, after the last few lines of what is running.
  void join();
  // From the beginning of some allocations, which are listed at the moment that events are read.
  void replay(const std::function<std::vector<model::Alloc>()>& list_allocs);

  [[nodiscard]] Roster& roster() { return roster_; }
  void watch_database() { watch_.add_database(store_.data_dir()); }

  // Tells what is new. Call it again when fd() is readable, patience() is up or the job has news.
  void catch_up();
  // Tells all that there is, unfinished lines included.
  void finish();
  [[nodiscard]] int fd() const { return watch_.fd(); }
  [[nodiscard]] Patience patience() const;

  // Those that it has met, oldest first.
  [[nodiscard]] const std::vector<std::string>& alloc_ids() const { return alloc_ids_; }

 private:
  // How far one stream of a running task has been told.
  struct Cursor {
    std::shared_ptr<const Member> member;
    Log log;
    std::uint64_t position = 0;
    std::optional<Clock::time_point> held_since;  // The rest is an unfinished line.
  };
  struct Followed {
    std::shared_ptr<const Member> member;
    bool owes_beginning = false;  // The events of its first runs may have been trimmed.
  };
  using Tasks = std::map<std::string, Followed>;
  using Events = std::span<const store::StoredEvent>;
  enum class Rest { hold, tell };

  Tasks& admit(const model::Alloc& alloc);
  Followed* find(const model::Event& event);
  void tell_events(Events events);
  void tell_output_before(Followed& task, store::Stream stream, Events events);
  void open(const std::shared_ptr<const Member>& member, const Log& log, std::uint64_t position);
  void tell_output(Cursor& cursor, std::uint64_t end, Rest rest);
  std::map<std::string, std::uint64_t> measure_changed_logs();

  store::Store& store_;
  std::string job_id_;
  Audience& audience_;
  Roster roster_;
  ChangeWatch watch_;
  std::int64_t sequence_ = 0;
  std::map<std::string, Tasks> allocs_;
  std::vector<std::string> alloc_ids_;
  std::map<std::string, Cursor> cursors_;  // By the stem of the log's path, as are the next two.
  std::set<std::string> unread_;
  std::set<std::string> held_;
};

}  // namespace cli
