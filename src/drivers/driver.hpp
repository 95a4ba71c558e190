#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "drivers/launch.hpp"
#include "os/fd.hpp"
#include "os/processes.hpp"

// Drivers block. They are called in a shim, a worker or a command, never on the supervisor's loop.
namespace drivers {

// A start failure that another try cannot mend. Any other exception leaves it to the restart
// policy.
struct Unrecoverable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A run that has started, as its shim sees it. The shim has one thread, waits on fd(), and keeps
// reading `out` and `err` all the while.
class Workload {
 public:
  virtual ~Workload() = default;

  // Readable when check() may have news.
  [[nodiscard]] virtual int fd() const = 0;
  // Does not wait for the run. Gives its exit once nothing of it is left, and all of its output
  // can be read from `out` and `err`.
  virtual std::optional<model::Exit> check() = 0;
  // Whether it is ending by itself, so that a stop cannot be the cause of its exit.
  [[nodiscard]] virtual bool is_ending() = 0;
  // Asks all of it to end. With SIGKILL, ends it.
  virtual void stop(int signal) = 0;
  // For its first process only.
  virtual void signal(int signal) = 0;

  os::Fd out;
  os::Fd err;           // Empty with a terminal, which has one stream.
  std::string process;  // For the RunHandle. The shim takes it.
  std::string container;
};

struct StartContext {
  std::function<void(const std::string&)> notify;  // Adds a Driver event.
  // A slow start, such as a pull, watches this descriptor. When it is readable, is_cancelled()
  // says whether to give up, by throwing anything. After "no" the descriptor may be another.
  std::function<int()> cancel_fd;
  std::function<bool()> is_cancelled;
};

// A further command where a task runs: `alloc exec`, `ready.command`, a script check.
struct Exec {
  jobspec::Strings command;
  int in = -1;  // -1: nothing to read.
  int out = -1;
  int err = -1;
  bool tty = false;  // The command gets a terminal that follows the size of `in`.
  std::optional<model::Duration> timeout;  // Past it the command is ended, and exec() throws.
  int cancel_fd = -1;                      // The same, once this is readable.
};

// How exec() ends once output that it relays cannot be written: as a command in a pipeline would if
// the reader has gone, and by throwing for any other errno.
[[nodiscard]] int code_for_lost_output(int error);

struct Usage {
  os::ProcessUsage totals;
  std::optional<std::uint64_t> cache_bytes;
  std::optional<std::uint64_t> swap_bytes;
};

struct Traits {
  int kill_signal = 0;       // Unless the task has its own.
  bool is_isolated = false;  // It sees /alloc, /local and /secrets in place of the host's folders.
  bool has_own_network = false;
};

class Driver {
 public:
  [[nodiscard]] virtual Traits traits() const = 0;

  // Throws, leaving nothing behind, if the run cannot start.
  [[nodiscard]] virtual std::unique_ptr<Workload> start(const Launch& launch,
                                                        const StartContext& context) const = 0;
  // Gives the command's exit code.
  [[nodiscard]] virtual int exec(const Launch& launch, const model::RunHandle& run,
                                 const Exec& exec) const = 0;
  // Totals since the run began. Nothing if it cannot be measured.
  [[nodiscard]] virtual std::optional<Usage> usage(const model::RunHandle& run) const = 0;
  // Removes all that is left of a run whose shim has died. Throws if something may still run.
  // Only the names in `launch` are set, and `run` is empty if the start was never reported.
  virtual void sweep(const Launch& launch, const model::RunHandle& run) const = 0;

  // Before an allocation's first task, and again after a reboot, for drivers with their own
  // network. It is called only if the group has ports, templates or a bridge. Gives the gateway.
  [[nodiscard]] virtual std::string prepare(const Sandbox& /*sandbox*/) const { return {}; }
  // After its last task, if prepare() was called.
  virtual void release(const Sandbox& /*sandbox*/) const {}

  // Why no task can run on this host now, for `job validate` and before `job run`.
  [[nodiscard]] virtual std::optional<std::string> why_unusable() const { return std::nullopt; }

 protected:
  ~Driver() = default;
};

// Throws Unrecoverable for a name that is none of raw_exec, exec and docker.
[[nodiscard]] const Driver& driver_named(std::string_view name);

}  // namespace drivers
