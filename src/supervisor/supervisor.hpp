#pragma once

#include <optional>

#include "os/self.hpp"
#include "supervisor/allocs.hpp"
#include "supervisor/callers.hpp"
#include "supervisor/data_dir_watch.hpp"
#include "supervisor/ledger.hpp"
#include "supervisor/owners.hpp"
#include "supervisor/runs.hpp"
#include "supervisor/watchers.hpp"

namespace supervisor {

// The thin shell around the rules. Callbacks only fill the inbox; each turn of the loop then hands
// that to the rules, stores the new state, and only then carries out their effects.
class Supervisor {
 public:
  Supervisor(const control::SupervisorArguments& arguments, const Writers& writers,
             Spawner& spawner, os::SignalQueue& shutdown);

  // Returns when there is nothing left to do and nobody to answer.
  void serve();
  void tidy_up();

 private:
  // supervisor.cpp
  void read_clocks();
  void take_turn();
  void apply_inbox();
  void step();
  void carry_out_effects(bool is_stored);
  void set_timers();
  void wrap_up();
  [[nodiscard]] control::Progress progress() const;
  [[nodiscard]] bool is_done() const;

  // recovery.cpp
  void recover(bool is_new_boot);
  void resume_after_reboot();
  [[noreturn]] void replace_self();

  // requests.cpp
  bool hear_requests();
  [[nodiscard]] bool must_wait(const control::Request& request) const;
  control::Reply answer(const control::Request& request);
  control::Accepted act_on(const model::request::Any& request);
  control::Accepted submit(const model::request::Submit& request);

  const control::SupervisorArguments& arguments_;
  os::Loop loop_;
  store::Store store_;
  model::JobState job_;
  model::Turn turn_;
  Context context_;
  Ledger ledger_;
  Callers callers_;
  Allocs allocs_;
  Runs runs_;
  Watchers watchers_;
  Owners owners_;
  DataDirWatch data_dir_watch_;
  os::FdWatch shutdown_watch_;
  os::FdWatch spawner_watch_;
  os::Timer deadline_;
  os::Timer first_request_timer_;
  os::Timer shed_timer_;
  std::optional<os::Alarm> launch_alarm_;

  bool awaits_first_request_ = false;  // The command that started this supervisor has yet to speak.
  bool has_rebooted_ = false;          // And the rules have yet to be told.
  bool has_catalog_change_ = false;
  std::string report_fault_;
};

}  // namespace supervisor
