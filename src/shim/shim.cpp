#include "shim/shim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "drivers/driver.hpp"
#include "drivers/task_folders.hpp"
#include "os/fork.hpp"
#include "os/processes.hpp"
#include "os/self.hpp"
#include "shim/journal.hpp"
#include "shim/link.hpp"
#include "shim/output.hpp"

namespace shim {
namespace {

namespace report = model::report;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Patience = std::optional<std::chrono::nanoseconds>;

constexpr auto forsaken_kill_timeout = 5s;
constexpr auto between_drop_notices = 10s;

Patience sooner(Patience patience, const std::optional<Clock::time_point>& deadline) {
  if (!deadline) return patience;
  const std::chrono::nanoseconds left = *deadline - Clock::now();
  return std::min(patience.value_or(left), left);
}

// True once, when the time has come.
bool has_come(std::optional<Clock::time_point>& time) {
  if (!time || Clock::now() < *time) return false;
  time.reset();
  return true;
}

class Shim {
 public:
  Shim(const Order& order, Link& link)
      : driver_(drivers::driver_named(order.launch.driver)),
        link_(link),
        outputs_{Output(order, store::Stream::out), Output(order, store::Stream::err)},
        awaits_ready_line_(!order.ready_log.empty()) {}

  // False if a stop came first.
  bool start(const drivers::Launch& launch) {
    if (is_cancelled()) return false;
    const drivers::StartContext context{
        .notify = [this](const std::string& text) { link_.tell(report::Notice{.message = text}); },
        .cancel_fd = [this] { return link_.fd(); },
        .is_cancelled = [this] { return is_cancelled(); }};
    const model::Wall began = std::chrono::system_clock::now();
    try {
      workload_ = driver_.start(launch, context);
    } catch (...) {
      if (stops_.empty()) throw;
      return false;
    }
    outputs_[0].connect(std::move(workload_->out));
    outputs_[1].connect(std::move(workload_->err));
    // A host process may have ended by now, so its start is dated from just before.
    const bool was_slow = !workload_->container.empty();
    link_.record(report::Started{.handle = {os::own_process_id(), std::move(workload_->process),
                                            workload_->container, position()},
                                 .time = was_slow ? std::chrono::system_clock::now() : began});
    for (const int signal : stops_) deliver_stop(signal);
    return true;
  }

  report::Exited watch() {
    // The exit comes before output, so that a flood cannot hide it.
    for (std::optional<int> ready = workload_->fd();; ready = wait()) {
      if (ready == workload_->fd()) {
        if (const std::optional<model::Exit> exit = workload_->check()) return finish(*exit);
      }
      if (!ready || ready == link_.fd()) obey();
      for (Output& output : outputs_) output.pump();
      notice_readiness();
      notice_drops();
      if (has_come(kill_at_)) stop(SIGKILL);
      if (has_come(shed_at_)) os::shed_memory();
    }
  }

 private:
  std::optional<int> wait() {
    const Patience patience =
        sooner(sooner(sooner(link_.patience(), kill_at_), drop_notice_at_), shed_at_);
    if (patience && *patience <= 0s) return std::nullopt;
    return os::wait_readable({link_.fd(), workload_->fd(), outputs_[0].fd(), outputs_[1].fd()},
                             patience);
  }

  bool is_cancelled() {
    obey();
    return !stops_.empty();
  }

  void obey() {
    while (const std::optional<command::Any> command = link_.receive()) {
      if (const auto* order = std::get_if<command::Stop>(&*command)) stop(order->signal);
      const auto* signal = std::get_if<command::Signal>(&*command);
      if (signal != nullptr && workload_) workload_->signal(signal->signal);
    }
    if (link_.is_forsaken() && !std::exchange(has_given_up_, true)) {
      stop(0);
      kill_at_ = Clock::now() + forsaken_kill_timeout;
    }
  }

  void stop(int signal) {
    if (signal == 0) signal = driver_.traits().kill_signal;
    if (std::ranges::count(stops_, signal) > 0) return;
    stops_.push_back(signal);
    if (workload_) deliver_stop(signal);
  }

  void deliver_stop(int signal) {
    was_prompted_ = was_prompted_ || !workload_->is_ending();
    workload_->stop(signal);
  }

  void notice_readiness() {
    if (!awaits_ready_line_ || std::ranges::none_of(outputs_, &Output::has_shown_readiness)) return;
    awaits_ready_line_ = false;
    for (Output& output : outputs_) output.stop_matching();
    link_.record(report::Ready{});
  }

  // A disk that has just filled will drop more, so the count is given a moment to grow.
  void notice_drops() {
    for (Output& output : outputs_) {
      const std::uint64_t dropped = output.log().take_dropped();
      if (dropped > 0) why_dropped_ = output.log().why_dropped();
      dropped_ += dropped;
    }
    if (dropped_ == 0) return;
    if (!drop_notice_at_) drop_notice_at_ = Clock::now() + between_drop_notices;
    if (has_come(drop_notice_at_)) report_drops();
  }

  void report_drops() {
    if (dropped_ == 0) return;
    link_.tell(report::Notice{model::EventType::logs_dropped,
                              fmt::format("{} bytes of output could not be kept: {}",
                                          std::exchange(dropped_, 0), why_dropped_)});
  }

  report::Exited finish(const model::Exit& exit) {
    // Drain first: a reader stops at the exit, and the last lines of a crashing task are the ones
    // that its user needs.
    for (Output& output : outputs_) output.drain();
    notice_readiness();
    notice_drops();
    report_drops();
    return {exit, position(), std::chrono::system_clock::now(), was_prompted_};
  }

  model::LogPosition position() {
    return {outputs_[0].log().position(), outputs_[1].log().position()};
  }

  const drivers::Driver& driver_;
  Link& link_;
  std::array<Output, 2> outputs_;
  std::unique_ptr<drivers::Workload> workload_;
  std::vector<int> stops_;
  bool awaits_ready_line_;
  bool was_prompted_ = false;
  bool has_given_up_ = false;
  std::optional<Clock::time_point> kill_at_;
  // What the start needed is given back by a run that lasts, so a short one pays nothing for it.
  std::optional<Clock::time_point> shed_at_ = Clock::now() + 500ms;
  std::uint64_t dropped_ = 0;
  std::string why_dropped_;
  std::optional<Clock::time_point> drop_notice_at_;
};

report::Any see_run_through(Order&& given, Link& link) {
  std::optional<Shim> shim;
  try {
    const Order order = std::move(given);  // It is large, and is not needed past the start.
    const drivers::Launch& launch = order.launch;
    claim_journal(
        link.journal(),
        {.alloc_id = launch.sandbox.alloc_id, .task = launch.task, .driver = launch.driver});
    drivers::make_task_folders(launch.task_folder());
    shim.emplace(order, link);
    if (!shim->start(launch)) return report::Abandoned{};
  } catch (const drivers::Unrecoverable& error) {
    return report::StartFailed{.reason = error.what(), .is_permanent = true};
  } catch (const std::exception& error) {
    return report::StartFailed{.reason = error.what()};
  }
  // An error from here on ends the shim, and the supervisor sweeps the run as lost.
  return shim->watch();
}

}  // namespace

void run(Order order, codec::Channel supervisor, os::Fd journal) {
  os::set_title("runner shim " + order.launch.task);
  os::adopt_orphans(true);
  Link link(order, std::move(supervisor), std::move(journal));
  link.record(see_run_through(std::move(order), link));
  while (true) {
    while (link.receive()) {
    }
    if (link.is_forsaken()) return;
    os::wait_readable({link.fd()}, link.patience());
  }
}

}  // namespace shim
