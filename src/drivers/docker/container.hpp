#pragma once

#include <string>
#include <vector>

#include "drivers/docker/engine.hpp"
#include "drivers/launch.hpp"
#include "os/processes.hpp"

namespace drivers::docker {

// Names hold the data dir's node id, so that two data dirs never touch each other's containers.
[[nodiscard]] std::string name_for_run(const Launch& launch);
[[nodiscard]] std::string name_for_network(const Sandbox& sandbox);
[[nodiscard]] jobspec::StringMap labels_for(const Sandbox& sandbox);

// A container by its name or id. It need not exist. It refers to its engine.
class Container {
 public:
  Container(const Engine& engine, std::string name) : engine_(engine), name_(std::move(name)) {}

  // Gives the engine's warnings. Throws a conflict if the name is taken.
  std::vector<std::string> create(const Json& spec) const;
  void start() const;
  // Null if there is no such container.
  [[nodiscard]] Json inspect() const;
  // Does nothing to a container that has ended. With SIGKILL, it waits for the end.
  void signal(int number, int cancel_fd) const;
  // Kills it if need be, and returns once it is gone.
  void remove() const;

  // Call these before start(), so that nothing is missed.
  [[nodiscard]] os::Fd attach() const;
  // Pass all that arrives on the connection to exit_code_in().
  [[nodiscard]] os::Fd await_removal() const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string path(std::string_view action) const;

 private:
  const Engine& engine_;
  std::string name_;
};

// Nothing if the answer was cut short.
[[nodiscard]] std::optional<int> exit_code_in(std::string_view answer);

// The process that the engine knows by `pid`, or "" if it has ended or this host cannot see it.
[[nodiscard]] os::ProcessId visible_process(std::int64_t pid, const std::string& container_id);

}  // namespace drivers::docker
