#include "control/launch.hpp"

#include <fcntl.h>

#include <stdexcept>

#include "os/files.hpp"
#include "os/pipes.hpp"
#include "os/socket.hpp"

namespace control {
namespace {

constexpr std::uint64_t longest_log = 1 << 20;

// A supervisor serves every later caller too, so it keeps nothing private of the first one's.
os::Environment supervisor_environment() {
  // malloc's per-thread cache would keep a freed block alive on most pages of every shim.
  os::Environment kept{{"GLIBC_TUNABLES", "glibc.malloc.tcache_count=0"}};
  for (const char* name : {"PATH", "TZ", "TZDIR", "ASAN_OPTIONS", "UBSAN_OPTIONS"}) {
    if (const auto value = os::get_env(name)) kept.emplace(name, *value);
  }
  return kept;
}

template <class Start>
void start_supervisor(const SupervisorArguments& arguments, int lock, Start start) {
  const store::DataDir& data_dir = arguments.data_dir;
  // If the lock is from a deleted data dir, the job in a new one at that path is somebody else's.
  if (os::is_unlinked(lock) ||
      (arguments.occasion == Occasion::heal && !os::exists(data_dir.database()))) {
    throw std::runtime_error("the data dir " + data_dir.root() + " was deleted");
  }
  os::make_folder(data_dir.job_folder(arguments.job_id), 0700);
  const os::Fd listener = os::listen_at(data_dir.socket(arguments.job_id));
  const bool is_log_full =
      os::file_info(data_dir.supervisor_log()).value_or(os::FileInfo{}).size > longest_log;
  const os::Fd log = os::open_file(data_dir.supervisor_log(),
                                   O_WRONLY | O_CREAT | O_APPEND | (is_log_full ? O_TRUNC : 0));
  start(os::Spawn{.program = os::own_executable,
                  .args = {"runner", "supervisor", arguments.job_id, data_dir.root(),
                           arguments.occasion == Occasion::heal ? "heal" : "start"},
                  .environment = supervisor_environment(),
                  .work_dir = "/",
                  .fds = {-1, log.get(), log.get(), lock, listener.get()},
                  .new_session = true});
}

}  // namespace

std::optional<SupervisorArguments> read_supervisor_arguments(std::span<const std::string> args) {
  if (args.size() != 5 || args[1] != "supervisor") return std::nullopt;
  return SupervisorArguments{store::DataDir(args[3]), args[2],
                             args[4] == "heal" ? Occasion::heal : Occasion::start};
}

bool launch_supervisor(const SupervisorArguments& arguments) {
  const os::Fd lock = arguments.data_dir.try_lock_job(arguments.job_id);
  if (lock) start_supervisor(arguments, lock.get(), os::spawn_detached);
  return static_cast<bool>(lock);
}

void hand_over_to_supervisor(const SupervisorArguments& arguments, os::Fd lock) {
  start_supervisor(arguments, lock.get(), os::spawn_detached);
}

void become_supervisor(const SupervisorArguments& arguments, int lock) {
  start_supervisor(arguments, lock, os::replace_process);
  std::abort();
}

}  // namespace control
