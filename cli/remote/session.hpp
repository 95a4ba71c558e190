#pragma once

#include <optional>
#include <set>
#include <string>

#include "cli/attach/console.hpp"
#include "cli/attach/printer.hpp"
#include "cli/attach/tether.hpp"
#include "cli/remote/feed.hpp"
#include "cli/remote/outlook.hpp"
#include "cli/remote/retry.hpp"
#include "cli/remote/submission.hpp"

namespace cli::remote {

// A `job run` that stays with its job in a cluster. No supervisor works for it there, so it keeps
// -timeout and reaches the verdict itself.
class Session {
 public:
  struct Settings {
    bool is_attached = true;  // Otherwise it owns nothing, and leaves once the job is up.
    bool is_json = false;
    bool is_verbose = false;
    std::optional<model::Duration> timeout;
  };

  // From here on signals are held, so that none comes between the submission and follow().
  Session(Cluster cluster, const jobspec::Job& job, Settings settings);

  // Shows the job until the session's end, then the last screen. Gives the exit code.
  int follow(const Before& before, control::Accepted accepted);

 private:
  std::optional<int> take_turn();
  void look();
  void await_news();
  bool await_room(int fd);
  void heed_user();
  void heed_signal(int signal);
  void heed_lost_output();
  void want_stop(model::Outcome outcome, std::string reason);
  [[nodiscard]] bool is_overdue() const;
  void announce_waits();
  std::optional<int> conclude();
  bool has_come_up();
  int show_verdict(const std::optional<model::Cause>& cause);
  void say(std::string_view message);
  void warn(std::string_view message);
  [[nodiscard]] std::string stop_command() const;

  Cluster cluster_;
  const jobspec::Job& job_;
  Settings settings_;
  Tether tether_;
  Console console_;
  Printer printer_;
  Feed feed_;

  control::Accepted accepted_;
  std::set<std::string> allocs_of_earlier_lives_;
  Outlook outlook_;
  Outage outage_;
  std::int64_t index_ = 0;
  std::chrono::milliseconds patience_{};

  std::optional<Clock::time_point> deadline_;
  std::optional<Clock::time_point> serving_since_;
  std::optional<model::Cause> stop_cause_;  // What counts, once the job is being stopped.
  bool owes_stop_ = false;
  bool is_leaving_ = false;
  bool has_lost_output_ = false;
  std::optional<int> first_signal_;
  int interrupts_ = 0;
  std::set<std::string> announced_;
};

}  // namespace cli::remote
