#include <fmt/core.h>

#include "scheduler/scheduler.hpp"
#include "supervisor/supervisor.hpp"

// How a supervisor takes over from an earlier one.
namespace supervisor {

void Supervisor::recover(bool is_new_boot) {
  using namespace std::chrono_literals;
  const bool is_for_command = arguments_.occasion == control::Occasion::start;
  const bool is_live = job_.needs_supervisor() && !job_.verdict;
  // One that heals may have been started by a command too, which must not find it gone.
  awaits_first_request_ = is_for_command || !is_live;
  first_request_timer_.start(is_for_command ? 2s : 200ms);
  if (!awaits_first_request_) first_request_timer_.stop();

  if (is_live && !is_for_command && scheduler::is_suspended(job_)) {
    throw std::runtime_error(fmt::format(
        "job \"{}\" was stopped for a shutdown of the host: `runner system resume` starts it again",
        job_.id));
  }
  has_rebooted_ = is_live && (is_for_command || is_new_boot) && !runs_.has_survivor();
  if (has_rebooted_) {
    runs_.write_all_off();
  } else {
    allocs_.restore_all();
    runs_.adopt_all();
    scheduler::repeat_effects(job_, turn_);
  }
  owners_.follow_state();
}

void Supervisor::resume_after_reboot() {
  has_rebooted_ = false;
  scheduler::apply(job_, model::input::Rebooted{}, turn_);
  scheduler::repeat_effects(job_, turn_);
}

// Only a process that is still small can make a spawner, and the shims will find the new one.
// The inbox is dropped, as in a crash: it may hold failures that only the spawner's death caused,
// and all else in it, but for a shutdown, is learnt again.
void Supervisor::replace_self() {
  for (const model::input::Any& input : context_.inbox) {
    if (std::holds_alternative<model::input::HostShuttingDown>(input)) {
      scheduler::apply(job_, input, turn_);
    }
  }
  if (!has_rebooted_) ledger_.commit();
  log_line(fmt::format("the spawner of job \"{}\" died; starting afresh", job_.id));
  const auto occasion = has_rebooted_ ? control::Occasion::start : control::Occasion::heal;
  control::become_supervisor({arguments_.data_dir, job_.id, occasion}, control::supervisor_lock_fd);
}

}  // namespace supervisor
