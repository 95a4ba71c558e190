#pragma once

#include "control/launch.hpp"
#include "os/fd.hpp"

namespace supervisor {

// A copy of the supervisor, made while that is still small, from which shims and workers are
// forked: they start sooner and share more memory than if each were executed anew.
// It also holds the job's lock, and starts the next supervisor if this one is killed.
class Spawner {
 public:
  explicit Spawner(const control::SupervisorArguments& arguments);

  // Gives a line to a new process, which waits there for its errand. A shim gets a journal too.
  [[nodiscard]] os::Fd spawn(int journal = -1);
  // Has the next spawn()'s process made now, while the caller does something else.
  void fork_ahead();

  // Readable if the spawner has died.
  [[nodiscard]] int fd() const { return line_.get(); }
  [[nodiscard]] bool has_died() const;

  // The spawner of a supervisor that heals starts no other until it is told this. One that dies at
  // birth is left to whoever started it, who backs off, so that a crash cannot repeat for ever.
  void ask_to_stand_by();

  // Each makes the spawner end. With the first, so does all that it has started.
  void dismiss();
  void leave_runs_to_their_shims();
  void await_end() const;

 private:
  [[nodiscard]] os::Fd ask_for_process();
  void say(std::span<const int> word);

  os::Fd line_;
  os::Fd spare_;
};

}  // namespace supervisor
