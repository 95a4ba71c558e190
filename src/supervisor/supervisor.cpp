#include "supervisor/supervisor.hpp"

#include <algorithm>
#include <utility>

#include "control/client.hpp"
#include "housekeeping/housekeeping.hpp"
#include "model/verdict.hpp"
#include "os/files.hpp"
#include "os/fork.hpp"
#include "os/host.hpp"
#include "scheduler/scheduler.hpp"
#include "store/job_files.hpp"
#include "store/reserve.hpp"
#include "supervisor/children.hpp"

namespace supervisor {
namespace {

using namespace std::chrono_literals;
namespace effect = model::effect;

store::Store open_store(const control::SupervisorArguments& arguments) {
  if (arguments.occasion == control::Occasion::heal && !os::exists(arguments.data_dir.database())) {
    throw std::runtime_error("the data dir " + arguments.data_dir.root() + " was deleted");
  }
  return store::Store::open_for_writing(arguments.data_dir);
}

bool is_start(const effect::Any& any) { return std::holds_alternative<effect::StartRun>(any); }

}  // namespace

Supervisor::Supervisor(const control::SupervisorArguments& arguments, const Writers& writers,
                       Spawner& spawner, os::SignalQueue& shutdown)
    : arguments_(arguments),
      store_(open_store(arguments)),
      job_(store_.job(arguments.job_id).value_or(model::JobState{{.id = arguments.job_id}})),
      turn_{.random = model::Random(os::random_seed())},
      context_{loop_,
               spawner,
               store_,
               writers,
               job_,
               {arguments.data_dir, store_.node_id(),
                store::read_caller_environment(arguments.data_dir, arguments.job_id)}},
      ledger_(context_, job_, turn_),
      callers_(loop_),
      allocs_(context_),
      runs_(context_),
      watchers_(context_),
      owners_(context_),
      data_dir_watch_(context_),
      shutdown_watch_(loop_, os::duplicate(shutdown.fd()),
                      [this, &shutdown] {
                        // First, so that tasks that got the same signal are not held to have
                        // failed.
                        if (!shutdown.next()) return;
                        context_.inbox.insert(context_.inbox.begin(),
                                              model::input::HostShuttingDown{});
                      }),
      spawner_watch_(loop_, os::duplicate(spawner.fd()), [] {}),
      deadline_(loop_, [] {}),
      first_request_timer_(loop_, [this] { awaits_first_request_ = false; }),
      shed_timer_(loop_, [this] {
        store_.database().drop_cached_pages();
        os::shed_memory();
      }) {}

void Supervisor::serve() {
  const bool is_new_boot = job_.boot_id != os::boot_id();
  read_clocks();
  store::set_reserve_aside(arguments_.data_dir);
  recover(is_new_boot);
  shed_timer_.start(1s);  // What the start has needed, for a job that lasts.
  take_turn();
  if (arguments_.occasion == control::Occasion::heal) context_.spawner.ask_to_stand_by();
  for (; !is_done(); take_turn()) {
    callers_.forget_those_who_left();
    loop_.turn();
  }
}

void Supervisor::tidy_up() {
  if (context_.is_data_dir_gone || ledger_.is_closed()) return;
  if (job_.verdict) logging_failure([this] { housekeeping::after_job(store_, job_.id); });
  if (job_.verdict || !job_.exists()) os::remove_tree(arguments_.data_dir.job_folder(job_.id));
}

void Supervisor::read_clocks() {
  const model::Wall wall = std::chrono::system_clock::now();
  const model::Steady monotonic = std::chrono::steady_clock::now();
  // The monotonic clock starts anew with each boot, so across one only the wall clock can tell.
  if (job_.boot_id != os::boot_id()) {
    job_.boot_id = os::boot_id();
    job_.steady_offset = wall.time_since_epoch() - monotonic.time_since_epoch();
  }
  turn_.now = {monotonic + job_.steady_offset, wall};
}

void Supervisor::take_turn() {
  bool is_busy = true;
  while (is_busy) {
    read_clocks();
    if (context_.spawner.has_died()) replace_self();
    data_dir_watch_.look();
    apply_inbox();
    const bool has_heard = hear_requests();
    if (has_rebooted_ && awaits_first_request_) return;
    step();
    const bool was_ending = scheduler::is_ending(job_);
    wrap_up();
    is_busy = !context_.inbox.empty() || (turn_.wake_at && *turn_.wake_at <= turn_.now.steady) ||
              (was_ending && !scheduler::is_ending(job_));
    // Those who follow a life get its verdict before a request that has waited begins the next.
    if (!is_busy || job_.verdict) callers_.answer(progress(), ledger_.take_news());
    is_busy = is_busy || (has_heard && job_.verdict);
  }
  set_timers();
}

void Supervisor::apply_inbox() {
  for (const model::input::Any& input : std::exchange(context_.inbox, {})) {
    scheduler::apply(job_, input, turn_);
  }
}

void Supervisor::step() {
  if (has_rebooted_) resume_after_reboot();
  if (context_.is_data_dir_gone && job_.exists() && !job_.stop) {
    scheduler::handle(job_, model::request::Stop{.reason = "the data dir was deleted"}, turn_);
  }
  turn_.wake_at.reset();
  scheduler::settle(job_, turn_);
  // Before the commit that moves on to the next launch. A child's id makes it happen once.
  for (const effect::Any& any : turn_.effects) {
    if (const auto* launch = std::get_if<effect::LaunchChild>(&any)) {
      launch_child(context_, *launch);
    }
  }
  if (std::ranges::any_of(turn_.effects, is_start)) context_.spawner.fork_ahead();
  const bool is_stored = ledger_.commit();
  if (is_stored) runs_.release_ended();
  carry_out_effects(is_stored);
  owners_.follow_state();
  if (!is_stored) return;

  watchers_.follow_state();
  if (ledger_.take_service_change()) {
    has_catalog_change_ = true;
    logging_failure([this] { control::announce_catalog_change(store_, job_.id); });
  }
  if (std::exchange(has_catalog_change_, false)) runs_.refresh();
}

// Stopping never waits. Nothing starts before it is stored, or beside what a reboot has left.
void Supervisor::carry_out_effects(bool is_stored) {
  const bool may_start = is_stored && !runs_.is_sweeping();
  const auto when_it_may = [&](auto& part, const auto& held) {
    if (may_start) return part.carry_out(held);
    turn_.effects.emplace_back(held);
  };
  const model::Overloaded actions{
      [&](const effect::PrepareAlloc& prepare) { when_it_may(allocs_, prepare); },
      [&](const effect::StartRun& start) { when_it_may(runs_, start); },
      [&](const effect::ReleaseAlloc& release) {
        if (runs_.is_sweeping()) return when_it_may(allocs_, release);
        allocs_.carry_out(release);
      },
      [&](const effect::StopRun& stop) { runs_.carry_out(stop); },
      [&](const effect::SignalRun& signal) { runs_.carry_out(signal); },
      [](const effect::LaunchChild&) {}};
  for (const effect::Any& any : std::exchange(turn_.effects, {})) std::visit(actions, any);
}

void Supervisor::set_timers() {
  std::optional<model::Duration> delay;
  if (turn_.wake_at) delay = *turn_.wake_at - turn_.now.steady;
  if (!ledger_.fault().empty()) delay = std::min<model::Duration>(delay.value_or(500ms), 500ms);
  if (delay) {
    deadline_.start(std::min<model::Duration>(*delay, 24h * 365));
  } else {
    deadline_.stop();
  }
  if (!job_.next_launch) return launch_alarm_.reset();
  if (!launch_alarm_) launch_alarm_.emplace(loop_, [] {});
  launch_alarm_->set(*job_.next_launch);
}

void Supervisor::wrap_up() {
  if (!job_.verdict || ledger_.is_closed()) return;
  const store::DataDir& data_dir = arguments_.data_dir;
  if (!job_.is_wrapped_up) {
    report_fault_.clear();
    try {
      if (!job_.options.output_dir.empty()) context_.writers.write_reports(store_, job_);
    } catch (const std::exception& error) {
      report_fault_ = std::string("cannot write -output-dir: ") + error.what();
    }
    if (!context_.is_data_dir_gone) {  // A new one at that path may have a job of this name.
      os::remove_file(data_dir.caller_environment(job_.id));
      os::remove_file(data_dir.payload(job_.id));
    }
    job_.is_wrapped_up = true;
    ledger_.commit();
  }
  if (!job_.stop || !job_.stop->purges || context_.is_data_dir_gone) return;
  try {
    housekeeping::purge(store_, job_.id);
    ledger_.close();
  } catch (const std::exception& error) {
    report_fault_ = std::string("cannot purge the job: ") + error.what();
  }
}

control::Progress Supervisor::progress() const {
  if (!job_.exists()) {
    return {.verdict = model::verdict_for(
                {.outcome = model::Outcome::stopped, .message = "the job was purged"})};
  }
  return {.job_version = job_.version,
          .is_up = scheduler::is_up(job_),
          .awaits_promotion = scheduler::awaits_promotion(job_),
          .is_stopping = job_.stop.has_value() || job_.is_suspending,
          .is_dormant = !job_.verdict && !job_.needs_supervisor(),
          .setback = job_.setback,
          .verdict = job_.is_wrapped_up ? job_.verdict : std::nullopt,
          .fault = ledger_.fault().empty() ? report_fault_ : ledger_.fault()};
}

bool Supervisor::is_done() const {
  if (awaits_first_request_ || runs_.is_sweeping()) return false;
  if (ledger_.is_closed() || (context_.is_data_dir_gone && !job_.needs_supervisor())) return true;
  if (job_.exists() && !job_.verdict && scheduler::is_suspended(job_)) return true;
  // A verdict that is not stored yet would be lost.
  const bool is_unstored = job_.exists() && !ledger_.fault().empty();
  return !job_.needs_supervisor() && !callers_.is_anyone_there() && !is_unstored;
}

}  // namespace supervisor
