#pragma once

#include <optional>
#include <string>

#include "drivers/driver.hpp"
#include "os/self.hpp"
#include "os/spawn.hpp"

// What the drivers that run host processes share.
namespace drivers {

inline constexpr const char* usual_path =
    "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

// Starts a child of this process, and gives its pid.
using Spawner = std::function<int(const os::Spawn&)>;

struct HostConfig {
  std::string command;
  jobspec::Strings args;
  std::string work_dir;
  bool tty = false;
  bool interactive = false;
};
[[nodiscard]] HostConfig read_host_config(const std::string& config_json);

// A child of this process in a session of its own, and all that descends from it.
// This process must be a subreaper with no other children.
class HostProcess : public Workload {
 public:
  // Supplies the child's standard streams; any further ones in `child.fds` follow them.
  HostProcess(os::Spawn child, const HostConfig& config, const Spawner& spawn = os::spawn);

  [[nodiscard]] int fd() const override { return child_exits_.fd(); }
  std::optional<model::Exit> check() override;
  [[nodiscard]] bool is_ending() override;
  void stop(int signal) override;
  void signal(int signal) override;

 protected:
  [[nodiscard]] bool has_first_process_ended() const { return exit_.has_value(); }

 private:
  [[nodiscard]] bool is_anyone_still_stopping() const;

  os::SignalQueue child_exits_;
  os::Fd open_stdin_;
  int pid_ = 0;
  int stop_signal_ = 0;
  std::optional<model::Exit> exit_;
};

// Runs a command to its end, as Driver::exec does, and kills what it leaves in its process group.
[[nodiscard]] int run_host_command(os::Spawn child, const Exec& exec,
                                   const Spawner& spawn = os::spawn);

[[nodiscard]] std::optional<Usage> host_usage(const model::RunHandle& run);
void sweep_host_processes(const Launch& launch, const model::RunHandle& run);

}  // namespace drivers
