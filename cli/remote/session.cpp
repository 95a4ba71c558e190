#include "cli/remote/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "cli/attach/github.hpp"
#include "cli/attach/summary.hpp"
#include "cli/reports/text.hpp"
#include "cli/screens/format.hpp"
#include "jobspec/support/duration.hpp"
#include "jobspec/support/signals.hpp"
#include "model/verdict.hpp"

namespace cli::remote {
namespace {

using namespace std::chrono_literals;
using model::Outcome;

// A change to an allocation ends a wait at once. Output does not, so it is looked for more often
// while there has lately been some.
constexpr auto least_patience = 100ms;
constexpr auto most_patience = 1000ms;
constexpr auto longest_stall = 2s;
constexpr auto proof_by_survival = 1s;

Printer::Settings printing(const Session::Settings& settings) {
  if (settings.is_json)
    return {.events = Printer::Events::json, .shows_output = false, .suggests_ci = false};
  return {.events = settings.is_verbose ? Printer::Events::all : Printer::Events::notable,
          .shows_output = settings.is_attached,
          .suggests_ci = false};
}

}  // namespace

Session::Session(Cluster cluster, const jobspec::Job& job, Settings settings)
    : cluster_(std::move(cluster)),
      job_(job),
      settings_(settings),
      console_([this](int fd) { return await_room(fd); }),
      printer_(console_, printing(settings)),
      feed_(cluster_, job, printer_, [this](const std::string& message) { warn(message); }) {
  cluster_.cancel_on(tether_.awaited().front().fd);
  if (settings.timeout) deadline_ = model::later<model::Steady>(Clock::now(), *settings.timeout);
}

void Session::say(std::string_view message) { console_.say("==> " + as_text(message) + '\n'); }

void Session::warn(std::string_view message) {
  console_.say("Warning: " + as_text(message) + '\n');
}

std::string Session::stop_command() const {
  return fmt::format("runner job stop {} {}", cluster_.flags(), job_.id);
}

int Session::follow(const Before& before, control::Accepted accepted) {
  accepted_ = std::move(accepted);
  for (const Alloc& alloc : before.allocs) {
    // A batch job's verdict covers the work that it had finished before this command came.
    const bool is_work_done = job_.is_batch() && alloc.is_wanted() && !alloc.is_replaced() &&
                              alloc.state.job_version == accepted_.job_version;
    if (accepted_.began_life || (alloc.state.is_over() && !is_work_done)) {
      allocs_of_earlier_lives_.insert(alloc.state.id);
    } else {
      feed_.join(alloc);
    }
  }
  for (const std::string& line : announcement(job_.id, accepted_, settings_.is_verbose)) say(line);
  std::optional<int> code;
  try {
    while (!code) code = take_turn();
  } catch (const Failure& failure) {
    console_.say(as_text(fmt::format("Error: {}\nThe job may still be running. To stop it: {}\n",
                                     failure.what(), stop_command())));
  }
  console_.finish();
  return first_signal_ ? 128 + *first_signal_ : code.value_or(model::failure_exit_code);
}

std::optional<int> Session::take_turn() {
  heed_user();
  try {
    if (owes_stop_) cluster_.remove(job_path(job_.id));
    owes_stop_ = false;
    if (is_leaving_) return model::failure_exit_code;
    look();
    outage_.end();
    if (const std::optional<int> code = conclude()) return code;
    announce_waits();
    await_news();
  } catch (const http::Cancelled&) {
    return std::nullopt;  // By a signal, which the next turn heeds.
  } catch (const Failure& failure) {
    if (is_leaving_) throw;
    if (const auto warning = outage_.bear(failure)) warn(*warning);
    console_.flush();
    std::vector<os::Awaited> ties = tether_.awaited();
    os::await_any(ties, Outage::pause);
  }
  return std::nullopt;
}

void Session::look() {
  Outlook next = Outlook::read(cluster_, job_.id);
  std::erase_if(next.allocs, [&](const Alloc& alloc) {
    return allocs_of_earlier_lives_.contains(alloc.state.id);
  });
  if (next.is_stopped() && !stop_cause_) {
    stop_cause_ = outlook_.first_cause().value_or(
        model::Cause{.outcome = Outcome::stopped, .message = "it was stopped from elsewhere"});
  }
  outlook_ = std::move(next);
  const bool has_news = feed_.catch_up(outlook_.allocs);
  patience_ = has_news ? least_patience : std::clamp(patience_ * 2, least_patience, most_patience);
}

void Session::await_news() {
  console_.flush();
  std::vector<os::Awaited> ties = tether_.awaited();
  os::await_any(ties, shortest_turn);
  auto longest = serving_since_ ? least_patience : patience_;
  if (deadline_ && !stop_cause_) {
    longest =
        std::min(longest, std::chrono::ceil<std::chrono::milliseconds>(*deadline_ - Clock::now()));
  }
  index_ = cluster_.await_change(job_path(job_.id, "allocations"), index_, std::max(longest, 1ms));
}

// A reader that is stuck must not keep Ctrl-C or -timeout from the job.
bool Session::await_room(int fd) {
  while (true) {
    os::Awaited room{fd, os::Awaited::For::room};
    os::await_any({&room, 1}, longest_stall);
    if (room.has_come) return true;
    std::vector<os::Awaited> ties = tether_.awaited();
    os::await_any(ties, 0s);
    if (first_signal_ || is_overdue() || std::ranges::any_of(ties, &os::Awaited::has_come)) {
      return false;
    }
  }
}

bool Session::is_overdue() const { return deadline_ && Clock::now() >= *deadline_; }

void Session::heed_user() {
  while (const std::optional<int> signal = tether_.next_signal()) heed_signal(*signal);
  heed_lost_output();
  if (is_overdue() && !stop_cause_) {
    const std::string why = outlook_.why_unplaced(accepted_);
    want_stop(Outcome::timeout,
              fmt::format("timed out after {}{}{}",
                          jobspec::format_duration(settings_.timeout.value_or(0s)),
                          why.empty() ? "" : "; ", why));
  }
  console_.flush();
}

void Session::heed_signal(int signal) {
  const bool is_first = !first_signal_;
  if (is_first) first_signal_ = signal;
  if (!settings_.is_attached) {
    is_leaving_ = true;
    return say(fmt::format("No longer waiting. The job runs on until `{}`.", stop_command()));
  }
  want_stop(Outcome::stopped, "the attached command got " + jobspec::signal_name(signal));
  if (signal == SIGINT && ++interrupts_ > 1) {
    is_leaving_ = true;
    say("No longer waiting. Nomad kills each task after its kill_timeout.");
  } else if (is_first && signal == SIGHUP) {
    is_leaving_ = true;
    say("The terminal or the parent process is gone: stopping the job");
  } else if (is_first) {
    say(signal == SIGINT ? "Stopping the job. Ctrl-C again stops waiting." : "Stopping the job");
  }
}

void Session::heed_lost_output() {
  for (const store::Stream stream : {store::Stream::out, store::Stream::err}) {
    const int error = console_.error(stream);
    if (error == EPIPE && !first_signal_) heed_signal(SIGPIPE);
    if (error == 0 || error == EPIPE || std::exchange(has_lost_output_, true)) continue;
    warn(fmt::format("cannot write to {}: {}. `runner alloc logs` has the output.", name_of(stream),
                     std::strerror(error)));
  }
}

void Session::want_stop(Outcome outcome, std::string reason) {
  if (stop_cause_) return;
  stop_cause_ = outlook_.first_cause().value_or(
      model::Cause{.outcome = outcome, .message = std::move(reason)});
  owes_stop_ = true;
}

// No task has an event for these, and the wait can be long.
void Session::announce_waits() {
  if (stop_cause_) return;
  const std::string why = outlook_.why_unplaced(accepted_);
  if (!why.empty() && announced_.insert(why).second) say("Waiting for the cluster: " + why);
  std::vector<model::Alloc> states;
  for (const Alloc& alloc : outlook_.allocs) {
    states.push_back(alloc.state);
    const std::optional<model::Wall> due = outlook_.replacement_time(alloc);
    if (!due) continue;
    states.back().follow_up = {.due_wall = *due};
    if (!announced_.insert(alloc.state.id).second) continue;
    say(fmt::format("{} will be replaced at {}", alloc.state.name(), format_time(*due)));
    const jobspec::Group* group = job_.find_group(alloc.state.group);
    if (group != nullptr && group->reschedule.is_default) printer_.hint_at_retries();
  }
  console_.set_status(format_waiting(states));
}

std::optional<int> Session::conclude() {
  if (outlook_.has_ended()) {
    std::optional<model::Cause> cause = stop_cause_ ? stop_cause_ : outlook_.first_cause();
    const std::string why = outlook_.why_unplaced(accepted_);
    if (!cause && !why.empty()) cause = {.message = why};
    if (cause || settings_.is_attached) return show_verdict(cause);
  }
  if (settings_.is_attached || stop_cause_) return std::nullopt;
  if (const std::optional<model::Cause> setback = outlook_.setback(accepted_)) {
    say("Nomad keeps the job. To stop it: " + stop_command());
    return show_verdict(setback);
  }
  if (outlook_.awaits_promotion(accepted_.job_version)) {
    say(fmt::format("The canaries are up. To go on: nomad job promote {} {}", cluster_.flags(),
                    job_.id));
    return 0;
  }
  if (!has_come_up()) return std::nullopt;
  say(fmt::format("Job \"{}\" is up. To stop it: {}", job_.id, stop_command()));
  return 0;
}

bool Session::has_come_up() {
  if (!outlook_.is_serving(job_, accepted_)) {
    serving_since_.reset();
    return false;
  }
  if (!serving_since_) serving_since_ = Clock::now();
  return Clock::now() - *serving_since_ >= proof_by_survival;
}

int Session::show_verdict(const std::optional<model::Cause>& cause) {
  const model::Verdict verdict = cause ? model::verdict_for(*cause) : model::Verdict();
  feed_.finish();
  console_.finish();
  const JobRecord job = feed_.record(verdict, outlook_.allocs);
  report_to_github(job, console_);
  console_.say(format_summary(job, settings_.is_verbose));
  return verdict.exit_code;
}

}  // namespace cli::remote
