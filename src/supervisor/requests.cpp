#include <fmt/core.h>

#include <algorithm>

#include "jobspec/jobspec.hpp"
#include "os/files.hpp"
#include "scheduler/scheduler.hpp"
#include "store/job_files.hpp"
#include "supervisor/supervisor.hpp"

// How a supervisor answers commands.
namespace supervisor {
namespace {

namespace request = model::request;

// These end the job or only look on, so they go ahead even when nothing can be stored.
bool goes_ahead_unstored(const request::Any& body) {
  return std::holds_alternative<request::Stop>(body) ||
         std::holds_alternative<request::Disown>(body) ||
         std::holds_alternative<request::Attach>(body) ||
         std::holds_alternative<request::Refresh>(body);
}

void remember_request(model::JobState& job, const std::string& id) {
  constexpr std::size_t most_remembered = 32;
  std::vector<std::string>& recent = job.recent_requests;
  if (recent.size() >= most_remembered) recent.erase(recent.begin());
  recent.push_back(id);
}

}  // namespace

bool Supervisor::hear_requests() {
  bool has_heard = false;
  for (Caller& caller : callers_.all()) {
    for (; !caller.requests.empty(); caller.requests.pop_front()) {
      const control::Request& request = caller.requests.front();
      awaits_first_request_ = false;
      first_request_timer_.stop();
      // A stop is heard first, so that nothing is started only to be stopped.
      if (has_rebooted_ && !std::holds_alternative<request::Stop>(request.body))
        resume_after_reboot();
      if (must_wait(request)) break;
      caller.replies.push_back(answer(request));
      has_heard = true;
    }
  }
  return has_heard;
}

bool Supervisor::must_wait(const control::Request& request) const {
  const bool is_new = std::ranges::count(job_.recent_requests, request.id) == 0;
  const bool is_purging = job_.stop && job_.stop->purges && report_fault_.empty();
  return std::holds_alternative<request::Submit>(request.body) && is_new &&
         (scheduler::is_ending(job_) || is_purging);
}

control::Reply Supervisor::answer(const control::Request& request) {
  try {
    if (goes_ahead_unstored(request.body)) return act_on(request.body);
    if (std::ranges::count(job_.recent_requests, request.id) > 0) {
      return control::Accepted{.eval_id = job_.eval_id, .job_version = job_.version};
    }
    control::Accepted accepted;
    ledger_.all_or_nothing([&] {
      accepted = act_on(request.body);
      remember_request(job_, request.id);
    });
    return accepted;
  } catch (const std::exception& error) {
    return control::Refused{error.what()};
  }
}

control::Accepted Supervisor::act_on(const request::Any& body) {
  if (const auto* submission = std::get_if<request::Submit>(&body)) return submit(*submission);
  if (job_.exists()) {
    const model::Overloaded rules{
        [](const request::Submit&) {},
        [this](const request::Refresh&) { has_catalog_change_ = true; },
        [this](const auto& other) { scheduler::handle(job_, other, turn_); }};
    std::visit(rules, body);
  } else if (!goes_ahead_unstored(body)) {
    throw scheduler::Refusal(fmt::format("there is no job \"{}\"", job_.id));
  }
  return {.eval_id = job_.eval_id, .job_version = job_.version};
}

control::Accepted Supervisor::submit(const request::Submit& request) {
  const bool is_same = job_.exists() && jobspec::to_stored(job_.spec()) == request.job;
  const auto spec = is_same
                        ? job_.versions.at(job_.version).spec
                        : std::make_shared<const jobspec::Job>(jobspec::from_stored(request.job));
  const bool is_left_alone = request.only_if_new && job_.exists();
  scheduler::Submitted result = scheduler::submit(job_, request, spec, turn_);
  if (!is_left_alone && (result.began_life || !request.keeps_options)) {
    const store::DataDir& data_dir = arguments_.data_dir;
    store::write_caller_environment(data_dir, job_.id, request.environment);
    if (!request.payload.empty()) os::write_file(data_dir.payload(job_.id), request.payload, 0600);
    context_.host.caller_environment = request.environment;
  }
  return {job_.eval_id, job_.version, result.began_life, result.changed, std::move(result.notes)};
}

}  // namespace supervisor
