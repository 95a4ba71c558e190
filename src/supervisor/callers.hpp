#pragma once

#include <deque>
#include <list>
#include <optional>

#include "codec/channel.hpp"
#include "control/protocol.hpp"

namespace supervisor {

// A command at the other end of the job's socket.
struct Caller {
  std::optional<codec::LoopChannel> line;
  std::deque<control::Request> requests;
  std::vector<control::Reply> replies;  // Sent when the turn's work is done.
  bool follows_progress = false;
  bool has_hung_up = false;
  std::string last_progress;
};

// It never waits for any of them.
class Callers {
 public:
  explicit Callers(os::Loop& loop);

  [[nodiscard]] std::list<Caller>& all() { return callers_; }
  [[nodiscard]] bool is_anyone_there() const;
  // `has_news` is whether the database has changed since the last call.
  void answer(const control::Progress& progress, bool has_news);
  void forget_those_who_left();

 private:
  void accept();

  os::Loop& loop_;
  os::FdWatch listener_;
  os::Timer pause_;
  std::list<Caller> callers_;
};

}  // namespace supervisor
