#include "control/client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "jobspec/jobspec.hpp"
#include "model/ids.hpp"
#include "os/files.hpp"
#include "os/host.hpp"
#include "os/socket.hpp"
#include "store/job_files.hpp"

namespace control {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 60s;
constexpr int most_sends = 20;

std::string new_request_id() { return model::Random(os::random_seed()).id(); }

}  // namespace

Client::Client(store::DataDir data_dir, std::string job_id, Occasion occasion)
    : data_dir_(std::move(data_dir)), job_id_(std::move(job_id)), occasion_(occasion) {}

Client::~Client() {
  if (!has_verdict_ || !channel_.is_open()) return;
  hang_up();
  os::await_hang_up(channel_.fd(), 2s);
}

void Client::hang_up() noexcept { os::hang_up(channel_.fd()); }

void Client::connect() {
  const auto began = std::chrono::steady_clock::now();
  for (std::chrono::microseconds pause = 200us;; pause = std::min(2 * pause, 20'000us)) {
    if (os::Fd socket = os::connect_to(data_dir_.socket(job_id_))) {
      channel_ = codec::Channel(std::move(socket));
      return;
    }
    if (occasion_ == Occasion::heal && !os::exists(data_dir_.database())) {
      throw std::runtime_error(fmt::format("the data dir {} was deleted", data_dir_.root()));
    }
    if (std::chrono::steady_clock::now() - began > patience) {
      throw std::runtime_error(
          fmt::format("job \"{}\" is locked by a process that does not answer; see {}", job_id_,
                      data_dir_.supervisor_log()));
    }
    data_dir_.prepare();
    // Whoever holds the lock is about to listen, or about to leave.
    if (!launch_supervisor({data_dir_, job_id_, occasion_})) std::this_thread::sleep_for(pause);
  }
}

Accepted Client::ask(model::request::Any request) {
  const std::string line = encode(Request{.id = new_request_id(), .body = std::move(request)});
  for (int sends = 0; sends < most_sends; ++sends) {
    std::this_thread::sleep_for(sends * sends * 1ms);
    if (!channel_.is_open()) connect();
    channel_.send(line);
    while (const std::optional<std::string> answer = channel_.await()) {
      Reply reply = decode_reply(*answer);
      if (const auto* refused = std::get_if<Refused>(&reply)) throw Refusal(refused->reason);
      if (auto* accepted = std::get_if<Accepted>(&reply)) {
        occasion_ = Occasion::heal;
        unread_.reset();  // It was from before this request.
        return std::move(*accepted);
      }
    }
  }
  throw std::runtime_error(fmt::format("the supervisor of job \"{}\" keeps ending; see {}", job_id_,
                                       data_dir_.supervisor_log()));
}

void Client::tell(model::request::Any request) {
  last_told_ = std::move(request);
  if (channel_.is_open())
    channel_.send(encode(Request{.id = new_request_id(), .body = last_told_}));
}

std::optional<Progress> Client::news() {
  while (true) {
    while (const std::optional<std::string> line = channel_.receive()) {
      Reply reply = decode_reply(*line);
      if (const auto* refused = std::get_if<Refused>(&reply)) throw Refusal(refused->reason);
      if (auto* progress = std::get_if<Progress>(&reply)) unread_ = std::move(*progress);
      has_verdict_ = unread_ && unread_->verdict;
      if (has_verdict_) return std::exchange(unread_, {});  // Before any new life.
    }
    if (channel_.is_open()) return std::exchange(unread_, {});
    ask(last_told_);
  }
}

Progress Client::await_news() {
  while (true) {
    if (std::optional<Progress> progress = news()) return std::move(*progress);
    os::wait_readable({fd()});
  }
}

void announce_catalog_change(store::Store& store, std::string_view except_job) {
  const std::string line = encode(Request{.body = model::request::Refresh{}}) + '\n';
  for (const std::string& job_id : store.awake_jobs()) {
    if (job_id == except_job) continue;
    if (const os::Fd socket = os::connect_to(store.data_dir().socket(job_id))) {
      os::send_all(socket.get(), line);  // A new socket always has room for it.
    }
  }
}

Accepted launch_child(const store::DataDir& data_dir, const model::JobState& parent,
                      const std::string& child_id, const jobspec::StringMap& meta,
                      const std::string& payload) {
  model::RunOptions options = parent.options;
  options.output_dir.clear();
  options.timeout.reset();
  return Client(data_dir, child_id)
      .ask(model::request::Submit{
          .job = jobspec::to_stored(jobspec::child_of(parent.spec(), child_id, meta)),
          .options = std::move(options),
          .environment = store::read_caller_environment(data_dir, parent.id),
          .payload = payload,
          .owner = parent.owners.empty() ? "" : parent.owners.front(),
          .only_if_new = true});
}

std::string periodic_child_id(const std::string& parent_id, model::Wall time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time.time_since_epoch());
  return fmt::format("{}/periodic-{}", parent_id, seconds.count());
}

}  // namespace control
