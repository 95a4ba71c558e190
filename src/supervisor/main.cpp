#include "supervisor/main.hpp"

#include <chrono>
#include <csignal>

#include "control/protocol.hpp"
#include "os/fork.hpp"
#include "os/self.hpp"
#include "os/socket.hpp"
#include "supervisor/supervisor.hpp"

namespace supervisor {
namespace {

// Whoever started this supervisor is waiting, and needs the reason more than the log does.
void refuse_callers(const std::string& reason) {
  using namespace std::chrono_literals;
  log_line(reason);
  for (auto patience = 200ms; os::wait_readable({control::supervisor_listener_fd}, patience);
       patience = 0ms) {
    const os::Fd socket = os::accept_from(control::supervisor_listener_fd);
    if (!socket) return;
    os::wait_readable({socket.get()}, 1s);
    codec::LineReader().fill(socket.get());  // Closing with input unread would reset the line.
    os::send_all(socket.get(), control::encode(control::Refused{reason}) + '\n');
  }
}

}  // namespace

void run(const control::SupervisorArguments& arguments, const Writers& writers) {
  os::ignore_signals({SIGPIPE, SIGHUP, SIGXFSZ});
  os::SignalQueue shutdown({SIGTERM, SIGINT});
  // If it was a spawner until now, the old shims are its children.
  os::adopt_orphans(false);
  os::forget_children();
  os::raise_descriptor_limit();

  std::optional<Spawner> spawner;
  try {
    spawner.emplace(arguments);
    os::set_title("runner supervisor " + arguments.job_id);
    Supervisor supervisor(arguments, writers, *spawner, shutdown);
    supervisor.serve();
    spawner->dismiss();
    supervisor.tidy_up();
    spawner->await_end();
    // Its last caller learns from the closing of its line that nothing is left.
    os::exit_at_once(0);
  } catch (const std::exception& error) {
    if (spawner) {
      spawner->leave_runs_to_their_shims();
      spawner->await_end();
    }
    os::close_all_from(control::supervisor_listener_fd + 1);  // The cause may be a lack of them.
    refuse_callers(error.what());
  }
  os::exit_at_once(1);
}

}  // namespace supervisor
