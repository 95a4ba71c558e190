#include "shim/link.hpp"

#include <algorithm>
#include <utility>

#include "codec/reports.hpp"
#include "control/launch.hpp"
#include "os/files.hpp"
#include "os/pipes.hpp"
#include "os/socket.hpp"
#include "shim/journal.hpp"

namespace shim {
namespace {

using namespace std::chrono_literals;

// The spawner takes over sooner, if it has survived.
constexpr std::chrono::nanoseconds first_pause = 300ms;
constexpr std::chrono::nanoseconds longest_pause = 5s;
constexpr std::chrono::nanoseconds longest_search = 60s;

}  // namespace

Link::Link(const Order& order, codec::Channel supervisor, os::Fd journal)
    : data_dir_(order.data_dir),
      job_id_(order.launch.sandbox.job_id),
      run_id_(order.launch.run_id),
      channel_(std::move(supervisor)),
      journal_(std::move(journal)) {
  // What lasts is allocated before the start's litter, so that it pins few pages.
  recorded_.reserve(1024);
}

void Link::tell(const model::report::Any& report) {
  const std::string line = codec::encode_report(report) + '\n';
  if (!channel_.is_open() || !os::send_all(channel_.fd(), line)) untold_ += line;
}

void Link::record(const model::report::Any& report) {
  const std::string line = codec::encode_report(report);
  recorded_.append(line).push_back('\n');
  add_to_journal(journal_.get(), line);
  channel_.send(line);
}

int Link::fd() const { return search_ ? search_->listener.get() : channel_.fd(); }

std::optional<std::chrono::nanoseconds> Link::patience() const {
  if (!search_) return std::nullopt;
  return search_->next_try - Clock::now();
}

std::optional<command::Any> Link::receive() {
  if (search_) continue_search(*search_);
  if (const std::optional<std::string> line = channel_.receive()) return decode_command(*line);
  if (!channel_.is_open() && !search_ && !is_forsaken_) begin_search();
  return std::nullopt;
}

void Link::begin_search() {
  is_forsaken_ = os::is_unlinked(journal_.get());
  if (is_forsaken_) return;
  Search& search = search_.emplace(Search{{}, Clock::now(), Clock::now() + first_pause});
  continue_search(search);
}

void Link::continue_search(Search& search) {
  const store::DataDir data_dir(data_dir_);
  const Clock::time_point now = Clock::now();
  const bool is_deleted = os::is_unlinked(journal_.get()) || !os::exists(data_dir.database());
  if (is_deleted || now - search.began > longest_search) {
    is_forsaken_ = true;
    return search_.reset();
  }
  const bool is_time_to_try = now >= search.next_try;
  if (is_time_to_try) search.next_try = now + std::min(now - search.began, longest_pause);
  try {
    if (!search.listener) {
      search.listener = os::listen_at(socket_beside(data_dir.run_journal(job_id_, run_id_)));
    }
    if (os::Fd socket = os::accept_from(search.listener.get())) {
      channel_ = codec::Channel(std::move(socket));
      // The untold first, since nothing is heard after an exit.
      os::send_all(channel_.fd(), std::exchange(untold_, {}) + recorded_);
      return search_.reset();
    }
    if (is_time_to_try) control::launch_supervisor({data_dir, job_id_, control::Occasion::heal});
  } catch (const std::exception&) {
    // A full disk, for one. A caller that cannot be accepted must not keep waking this shim.
    search.listener.close();
  }
}

}  // namespace shim
