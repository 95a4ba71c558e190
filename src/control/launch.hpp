#pragma once

#include <optional>
#include <span>
#include <string>

#include "os/fd.hpp"
#include "os/spawn.hpp"
#include "store/data_dir.hpp"

// Starting a supervisor: `runner supervisor JOB DATA_DIR start|heal`, with the job's lock as
// descriptor 3 and its listening socket as 4.
namespace control {

inline constexpr int supervisor_lock_fd = 3;
inline constexpr int supervisor_listener_fd = 4;

enum class Occasion {
  start,  // For a command. A wanted job with no live run has then been through a reboot.
  heal,   // For a process that outlived the last supervisor, so there has been no reboot.
};

struct SupervisorArguments {
  store::DataDir data_dir;
  std::string job_id;
  Occasion occasion = Occasion::start;
};
// Nothing unless these are a supervisor's arguments, the program's name first.
[[nodiscard]] std::optional<SupervisorArguments> read_supervisor_arguments(
    std::span<const std::string> args);

// False if another process holds the job's lock. Otherwise its socket can be called at once.
bool launch_supervisor(const SupervisorArguments& arguments);

// These two are for a process that already holds the lock, so that it is never free in between.
// They throw if the data dir has been deleted.
void hand_over_to_supervisor(const SupervisorArguments& arguments, os::Fd lock);
[[noreturn]] void become_supervisor(const SupervisorArguments& arguments, int lock);

}  // namespace control
