#include "cli/attach/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "cli/attach/github.hpp"
#include "cli/attach/summary.hpp"
#include "cli/reports/text.hpp"
#include "cli/screens/format.hpp"
#include "jobspec/support/signals.hpp"
#include "model/verdict.hpp"
#include "os/files.hpp"
#include "os/processes.hpp"
#include "scheduler/scheduler.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;
using store::Stream;

// Once the user has asked to leave, a reader that takes nothing for so long is not waited for.
constexpr auto longest_stall = 2s;
constexpr auto status_delay = 150ms;

Printer::Settings printer_settings(const Session::Settings& settings) {
  if (settings.is_json) return {.events = Printer::Events::json, .shows_output = false};
  return {.events = settings.is_verbose ? Printer::Events::all : Printer::Events::notable,
          .shows_output = settings.until == Session::Until::ended,
          .hints_at_retries = settings.hints_at_retries};
}

}  // namespace

Session::Session(store::DataDir data_dir, std::string job_id, Settings settings)
    : data_dir_(std::move(data_dir)),
      job_id_(std::move(job_id)),
      settings_(settings),
      console_([this](int fd) { return await_room(fd); }),
      printer_(console_, printer_settings(settings)) {}

Feed& Session::open_feed(store::Store store) {
  store_ = std::make_unique<store::Store>(std::move(store));
  feed_ = std::make_unique<Feed>(*store_, job_id_, printer_);
  return *feed_;
}

control::Accepted Session::ask(model::request::Any request, const jobspec::Job& job) {
  control::Client client(data_dir_, job_id_);
  if (!feed_ && os::exists(data_dir_.database())) {
    client.connect();
    if (auto store = store::Store::open_for_reading(data_dir_)) open_feed(std::move(*store)).join();
  }
  const control::Accepted accepted = client.ask(std::move(request));
  client_ = std::make_unique<control::Client>(std::move(client));
  version_ = accepted.job_version;
  is_service_ = !job.is_batch();
  is_parent_ = job.is_parent();
  if (!feed_) {
    std::optional<store::Store> store = store::Store::open_for_reading(data_dir_);
    if (!store) throw std::runtime_error("the data dir has lost its database");
    open_feed(std::move(*store));
  }
  if (is_parent_) feed_->watch_database();  // Its supervisor knows nothing of its children.
  return accepted;
}

void Session::submit(model::request::Submit request, const jobspec::Job& job) {
  if (settings_.until == Until::ended) request.owner = os::own_process_id();
  const control::Accepted accepted = ask(std::move(request), job);
  if (accepted.began_life) allocs_of_earlier_lives_ = feed_->alloc_ids().size();
  feed_->roster().remember(version_, std::make_shared<const jobspec::Job>(job));
  for (const std::string& line : announcement(job_id_, accepted, settings_.is_verbose)) say(line);
}

void Session::attach(const jobspec::Job& job) {
  ask(model::request::Attach{.owner = os::own_process_id()}, job);
  say(fmt::format("Attached to job \"{}\". Ctrl-C stops it.", job_id_));
}

void Session::announce_addresses() {
  for (const std::string& line : format_addresses(read_allocs())) say(line);
}

void Session::announce_when_up(const control::Progress& progress) {
  if (std::exchange(was_up_, progress.is_up) || !progress.is_up || !is_service_) return;
  feed_->catch_up();
  announce_addresses();
  say(fmt::format("Job \"{}\" is up", job_id_));
}

void Session::say(std::string_view message) { console_.say("==> " + as_text(message) + '\n'); }

std::optional<int> Session::parting_code() const {
  return first_signal_ ? std::optional(128 + *first_signal_) : std::nullopt;
}

int Session::follow(const Errand& errand) {
  try {
    return follow_to_the_end(errand);
  } catch (const std::runtime_error& error) {
    // Left to the caller it would give 1, which promises that nothing was started.
    console_.say("Error: " + as_text(error.what()) + '\n');
    console_.finish();
    is_over_for_good_ = true;
    return parting_code().value_or(model::failure_exit_code);
  }
}

int Session::follow_to_the_end(const Errand& errand) {
  while (true) {
    heed_user();
    if (has_left_ || (first_signal_ && settings_.until == Until::up)) break;
    if (errand.serve && !first_signal_) errand.serve();
    if (const std::optional<control::Progress> progress = client_->news()) {
      if (const std::optional<int> code = conclude(*progress))
        return parting_code().value_or(*code);
    }
    feed_->catch_up();
    update_status();
    await(errand);
  }
  console_.say(std::exchange(unsaid_, {}));
  console_.finish();
  return parting_code().value_or(128 + SIGHUP);
}

bool Session::await_submission(const Errand& errand) {
  while (true) {
    heed_user();
    if (first_signal_) return false;
    errand.serve();
    if (client_) return true;
    feed_->catch_up();
    await(errand);
  }
}

void Session::await(const Errand& errand) {
  const bool had_news = !unsaid_.empty();
  console_.say(std::exchange(unsaid_, {}));
  console_.flush();
  heed_lost_output();
  // Asking the supervisor for anything may have taken its next progress off the socket.
  if (had_news || !unsaid_.empty()) return;
  std::vector<os::Awaited> awaited = tether_.awaited();
  awaited.insert(awaited.end(), {{client_ ? client_->fd() : -1}, {feed_->fd()}, {errand.fd}});
  std::ranges::copy(children_.awaited(), std::back_inserter(awaited));
  os::await_any(awaited,
                shorter(feed_->patience(), status_due_ ? *status_due_ - Clock::now() : Patience()));
}

// A reader that is slow or stuck must not keep Ctrl-C from the job.
bool Session::await_room(int fd) {
  while (true) {
    const bool is_leaving = first_signal_.has_value();
    std::vector<os::Awaited> awaited = tether_.awaited();
    awaited.push_back({fd, os::Awaited::For::room});
    os::await_any(awaited, is_leaving ? Patience(longest_stall) : Patience());
    const bool has_room = awaited.back().has_come;
    awaited.pop_back();
    if (std::ranges::any_of(awaited, &os::Awaited::has_come)) {
      heed_user();
    } else if (!has_room && is_leaving) {
      return false;
    }
    if (has_room) return true;
  }
}

void Session::heed_user() {
  while (const std::optional<int> signal = tether_.next_signal()) heed_signal(*signal);
}

void Session::heed_signal(int signal) {
  const bool is_first = !first_signal_;
  if (is_first) first_signal_ = signal;
  if (!client_ && children_.empty()) return;
  if (settings_.until == Until::up) {
    unsaid_ += fmt::format("==> No longer waiting. The job runs on until `runner job stop {}`.\n",
                           as_text(job_id_));
  } else if (signal == SIGINT && ++interrupts_ > 2) {
    unsaid_ += "==> No longer waiting. The job goes on stopping.\n";
    has_left_ = true;
  } else if (signal == SIGINT && interrupts_ == 2) {
    unsaid_ += "==> Killing every task. Ctrl-C again leaves without waiting.\n";
    stop_job("interrupted twice", true);
  } else if (is_first && signal == SIGHUP) {
    unsaid_ += "==> The terminal or the parent process is gone: letting go of the job\n";
    has_left_ = true;
    if (client_) client_->tell(model::request::Disown{.owner = os::own_process_id()});
  } else if (is_first) {
    unsaid_ += signal == SIGINT ? "==> Stopping the job. Ctrl-C again kills it.\n"
                                : "==> Stopping the job\n";
    stop_job("the attached command got " + jobspec::signal_name(signal), false);
  }
}

void Session::heed_lost_output() {
  for (const Stream stream : {Stream::out, Stream::err}) {
    const int error = console_.error(stream);
    if (error == EPIPE && !first_signal_) heed_signal(SIGPIPE);
    if (error == 0 || error == EPIPE || std::exchange(has_lost_output_, true)) continue;
    unsaid_ += fmt::format("Warning: cannot write to {}: {}. `runner job logs` has the output.\n",
                           name_of(stream), std::strerror(error));
  }
}

void Session::stop_job(const std::string& reason, bool force) {
  const model::request::Stop request{.reason = reason, .force = force};
  if (client_) client_->tell(request);
  children_.tell(request);
}

std::vector<model::Alloc> Session::read_allocs() {
  std::vector<model::Alloc> allocs;
  for (const std::string& id : std::span(feed_->alloc_ids()).subspan(allocs_of_earlier_lives_)) {
    if (std::optional<model::Alloc> alloc = store_->alloc(id)) allocs.push_back(std::move(*alloc));
  }
  return allocs;
}

void Session::update_status() {
  if (!is_status_stale_ || !(console_.has_colour(Stream::err) || printer_.has_seen_failure()))
    return;
  if (!status_due_) status_due_ = Clock::now() + status_delay;
  if (Clock::now() < *status_due_) return;
  status_due_.reset();
  is_status_stale_ = false;
  const std::vector<model::Alloc> allocs = read_allocs();
  for (const model::Alloc& alloc : allocs) announce_reschedule(alloc);
  console_.set_status(format_waiting(allocs));
}

// No task has an event for it, and the wait can be long.
void Session::announce_reschedule(const model::Alloc& alloc) {
  if (!alloc.follow_up || !alloc.next_id.empty() || !rescheduled_.insert(alloc.id).second) return;
  say(fmt::format("{} will be replaced at {}", alloc.name(),
                  format_time(alloc.follow_up->due_wall)));
  const std::optional<model::JobVersion> version = store_->version(job_id_, alloc.job_version);
  const jobspec::Group* group = version ? version->spec->find_group(alloc.group) : nullptr;
  if (alloc.cause && group != nullptr && group->reschedule.is_default) printer_.hint_at_retries();
}

std::optional<int> Session::conclude(const control::Progress& progress) {
  if (!progress.fault.empty() && progress.fault != last_fault_) {
    console_.say("Warning: " + as_text(progress.fault) + '\n');
  }
  last_fault_ = progress.fault;
  is_status_stale_ = true;
  if (progress.verdict) {
    const int code = show_verdict(*progress.verdict);
    if (code != 0 || progress.fault.empty()) return code;
    console_.say("Error: " + as_text(progress.fault) + '\n');  // The last line explains the code.
    console_.finish();
    return model::failure_exit_code;
  }
  if (settings_.until == Until::ended) announce_when_up(progress);
  if (settings_.until == Until::ended || progress.job_version < version_) return std::nullopt;
  // A job that did not come up may live on, so it has no verdict of its own.
  if (progress.setback) {
    const int code = show_verdict(verdict_for(*progress.setback));
    say_if_job_lives_on();
    return code;
  }
  if (!progress.is_up && !progress.awaits_promotion) return std::nullopt;
  feed_->finish();
  announce_addresses();
  say(progress.awaits_promotion
          ? fmt::format("The canaries are up. To go on: runner job promote {}", job_id_)
          : fmt::format("Job \"{0}\" is up. To stop it: runner job stop {0}", job_id_));
  console_.finish();
  return 0;
}

void Session::say_if_job_lives_on() {
  using scheduler::Prospect;
  const std::optional<model::JobState> job = store_->job(job_id_);
  const Prospect prospect = job ? scheduler::prospect_of(*job) : Prospect::ends;
  if (prospect == Prospect::ends) return;
  say(fmt::format("Job \"{0}\" lives on{1}. To stop it: runner job stop {0}", job_id_,
                  prospect == Prospect::is_rescheduled ? ", and will be tried again" : ""));
  console_.finish();
}

// They would stop anyway once this process is gone, but with nobody to wait for them or show them.
void Session::end_children() {
  // A child may itself be periodic, and launch another before it hears of the stop.
  while (!has_left_ &&
         children_.stop(*store_, job_id_,
                        {.reason = "its parent has ended", .force = interrupts_ > 1})) {
    say("Stopping the job's children");
    while (true) {
      heed_user();
      feed_->catch_up();
      children_.forget_those_that_ended();
      if (has_left_ || children_.empty()) break;
      await({});
    }
  }
}

int Session::show_verdict(const model::Verdict& verdict) {
  former_client_ = std::move(client_);
  former_client_->hang_up();  // The supervisor stays for as long as it has callers.
  status_due_.reset();
  is_over_for_good_ = verdict.outcome == model::Outcome::stopped;
  if (is_parent_) end_children();
  feed_->finish();
  console_.finish();
  JobRecord job;
  store_->snapshot(
      [&] { job = record_job(*store_, feed_->roster(), job_id_, verdict, read_allocs()); });
  heed_lost_output();
  console_.say(std::exchange(unsaid_, {}));
  report_to_github(job, console_);
  console_.say(format_summary(job, settings_.is_verbose));
  console_.finish();
  return verdict.exit_code;
}

}  // namespace cli
