#include "supervisor/spawner.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include "codec/reports.hpp"
#include "control/client.hpp"
#include "os/fork.hpp"
#include "os/host.hpp"
#include "os/processes.hpp"
#include "os/self.hpp"
#include "os/socket.hpp"
#include "supervisor/errand.hpp"

namespace supervisor {
namespace {

// A message is only its descriptors, and their number says what is wanted.
enum Wish : std::size_t { end_everything = 0, new_process = 1, end_alone = 2, stand_by = 3 };

class SpawnerProcess {
 public:
  SpawnerProcess(const control::SupervisorArguments& arguments, os::Fd line)
      : arguments_(arguments), line_(std::move(line)), exits_({SIGCHLD}) {}

  void serve() {
    while (true) {
      if (os::wait_readable({exits_.fd(), line_.get()}) == exits_.fd()) {
        reap();
        continue;
      }
      std::optional<std::vector<os::Fd>> fds = os::receive_descriptors(line_.get());
      if (!fds) return replace_supervisor();
      if (fds->size() == end_everything) return os::kill_descendants();
      if (fds->size() == end_alone) return;
      if (fds->size() == stand_by) {
        stands_by_ = true;
      } else {
        fork_for(fds->front());
      }
    }
  }

 private:
  void fork_for(os::Fd& its_line) {
    try {
      children_.push_back(os::fork_running([&] {
        for (const int inherited : {control::supervisor_lock_fd, line_.get(), exits_.fd()}) {
          os::Fd(inherited).close();
        }
        // The first word on its line is a journal, or the lack of one.
        os::wait_readable({its_line.get()});
        std::optional<std::vector<os::Fd>> journal = os::receive_descriptors(its_line.get());
        if (!journal) return;
        run_errand(std::move(its_line), journal->empty() ? os::Fd() : std::move(journal->front()));
      }));
    } catch (const std::exception& error) {
      const model::report::StartFailed failure{.reason = error.what()};
      os::send_all(its_line.get(), codec::encode_report(failure) + '\n');
    }
  }

  // What a killed shim or worker leaves behind becomes this process's, whatever it did to hide.
  void reap() {
    while (exits_.next()) {
    }
    bool may_have_orphans = false;
    while (const std::optional<os::ChildExit> child = os::reap_any()) {
      may_have_orphans |= std::erase(children_, child->pid) > 0 && child->code != 0;
    }
    if (may_have_orphans) os::kill_descendants(children_);
  }

  void replace_supervisor() {
    if (!stands_by_) return;
    // If all of the job's processes are being killed, as in a shutdown, this one is next.
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    reap();
    constexpr auto heal = control::Occasion::heal;
    control::hand_over_to_supervisor({arguments_.data_dir, arguments_.job_id, heal},
                                     os::Fd(control::supervisor_lock_fd));
    // Until the new one answers it may have no spawner, and nobody else to replace it if killed.
    control::Client(arguments_.data_dir, arguments_.job_id, heal).ask(model::request::Attach{});
    reap();
  }

  const control::SupervisorArguments& arguments_;
  bool stands_by_ = arguments_.occasion == control::Occasion::start;
  os::Fd line_;
  os::SignalQueue exits_;
  std::vector<int> children_;
};

}  // namespace

Spawner::Spawner(const control::SupervisorArguments& arguments) {
  (void)os::boot_id();  // Read once here, it is shared by every shim.
  std::pair<os::Fd, os::Fd> ends = os::message_pair();
  os::fork_running([&] {
    ends.first.close();
    os::Fd(control::supervisor_listener_fd).close();
    os::set_title("runner spawner " + arguments.job_id);
    os::adopt_orphans(true);
    SpawnerProcess process(arguments, std::move(ends.second));
    process.serve();
    os::exit_at_once(0);
  });
  line_ = std::move(ends.first);
}

os::Fd Spawner::ask_for_process() {
  std::pair<os::Fd, os::Fd> ends = os::stream_pair();
  os::send_descriptors(line_.get(), std::array<int, new_process>{ends.second.get()});
  return std::move(ends.first);
}

void Spawner::fork_ahead() {
  try {
    if (!spare_) spare_ = ask_for_process();
  } catch (const std::exception&) {
    return;  // spawn() tries again, and its caller can tell of the failure.
  }
}

os::Fd Spawner::spawn(int journal) {
  os::Fd line = spare_ ? std::move(spare_) : ask_for_process();
  try {
    os::send_descriptors(line.get(), std::span(&journal, journal < 0 ? 0 : 1));
  } catch (const std::system_error& error) {
    // Reading the line will tell why there is no process at its other end.
    if (error.code() != std::errc::broken_pipe) throw;
  }
  return line;
}

bool Spawner::has_died() const {
  return os::wait_readable({line_.get()}, std::chrono::seconds(0)).has_value();
}

void Spawner::ask_to_stand_by() { say(std::array<int, stand_by>{}); }

void Spawner::dismiss() { say({}); }

void Spawner::leave_runs_to_their_shims() { say(std::array<int, end_alone>{}); }

void Spawner::await_end() const { os::wait_readable({line_.get()}, std::chrono::seconds(10)); }

void Spawner::say(std::span<const int> word) {
  try {
    os::send_descriptors(line_.get(), word);
  } catch (const std::exception&) {
    return;  // It has ended already, which has_died() will tell.
  }
}

}  // namespace supervisor
