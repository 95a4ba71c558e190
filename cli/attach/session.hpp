#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "cli/attach/children.hpp"
#include "cli/attach/console.hpp"
#include "cli/attach/printer.hpp"
#include "cli/attach/tether.hpp"
#include "cli/logs/feed.hpp"
#include "control/client.hpp"

namespace cli {

// A command that stays with a job: it shows what happens, and passes on what its user does.
class Session {
 public:
  enum class Until {
    up,     // It owns nothing, and shows only events.
    ended,  // It owns the job.
  };
  struct Settings {
    Until until = Until::ended;
    bool is_json = false;
    bool is_verbose = false;
    bool hints_at_retries = true;
  };
  // Further input for follow(), which calls `serve` on every turn.
  struct Errand {
    int fd = -1;
    std::function<void()> serve;
  };

  Session(store::DataDir data_dir, std::string job_id, Settings settings);

  // Each takes ownership of the job if the session is to last until it has ended.
  void submit(model::request::Submit request, const jobspec::Job& job);
  void attach(const jobspec::Job& job);

  // Shows the job until the session's end, then the last screen. Gives the exit code.
  int follow(const Errand& errand);
  // After follow(): serves the errand until it submits the job again. False if the user has left.
  bool await_submission(const Errand& errand);
  // 128 + N once the user has left by signal N.
  [[nodiscard]] std::optional<int> parting_code() const;
  // Whether the job should not run again: its user has left, or it was stopped or is out of reach.
  [[nodiscard]] bool is_over_for_good() const { return first_signal_ || is_over_for_good_; }

  void say(std::string_view message);
  void say_verbatim(std::string_view lines) { console_.say(lines); }

 private:
  control::Accepted ask(model::request::Any request, const jobspec::Job& job);
  Feed& open_feed(store::Store store);
  void announce_addresses();
  void announce_when_up(const control::Progress& progress);
  int follow_to_the_end(const Errand& errand);
  void await(const Errand& errand);
  bool await_room(int fd);
  void heed_user();
  void heed_signal(int signal);
  void heed_lost_output();
  void stop_job(const std::string& reason, bool force);
  void update_status();
  void announce_reschedule(const model::Alloc& alloc);
  std::vector<model::Alloc> read_allocs();
  std::optional<int> conclude(const control::Progress& progress);
  void end_children();
  void say_if_job_lives_on();
  int show_verdict(const model::Verdict& verdict);

  store::DataDir data_dir_;
  std::string job_id_;
  Settings settings_;
  std::unique_ptr<control::Client> former_client_;  // Goes last: it waits for its supervisor.
  Tether tether_;
  Console console_;
  Printer printer_;
  std::unique_ptr<store::Store> store_;
  std::unique_ptr<Feed> feed_;
  std::unique_ptr<control::Client> client_;  // While the job is live.
  Children children_;                        // After that, while they stop.

  int version_ = 0;
  std::size_t allocs_of_earlier_lives_ = 0;
  std::optional<int> first_signal_;
  int interrupts_ = 0;
  bool is_service_ = false;
  bool is_parent_ = false;
  bool was_up_ = false;
  bool has_left_ = false;
  bool is_over_for_good_ = false;
  bool has_lost_output_ = false;
  std::string unsaid_;  // Signals are also heeded in the middle of a write.
  std::string last_fault_;
  bool is_status_stale_ = false;
  std::optional<Clock::time_point> status_due_;
  std::set<std::string> rescheduled_;
};

}  // namespace cli
