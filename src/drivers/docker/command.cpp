#include "drivers/docker/command.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <nlohmann/json.hpp>

#include "drivers/docker/background.hpp"
#include "drivers/docker/container.hpp"
#include "drivers/docker/output.hpp"
#include "jobspec/support/duration.hpp"
#include "os/self.hpp"
#include "os/socket.hpp"
#include "os/terminal.hpp"

namespace drivers::docker {
namespace {

using namespace std::chrono_literals;

// On a thread of its own, since a command may write much before it reads any more.
void send_input(const Exec& exec, int connection, int cancel_fd) {
  std::array<char, 16384> buffer;
  while (os::wait_readable({cancel_fd, exec.in}) != cancel_fd) {
    const std::optional<std::size_t> count = os::read_some(exec.in, buffer);
    if (!count) continue;
    if (*count > 0 && os::send_all(connection, {buffer.data(), *count})) continue;
    if (exec.tty) {
      os::send_all(connection, "\x04");  // Ctrl-D.
    } else {
      shutdown(connection, SHUT_WR);
    }
    return;
  }
}

class ContainerCommand {
 public:
  ContainerCommand(const Engine& engine, const std::string& container, const Exec& exec)
      : engine_(engine), container_(engine, container), exec_(exec) {
    Json request = {{"Cmd", exec.command},
                    {"Tty", exec.tty},
                    {"AttachStdin", exec.in >= 0},
                    {"AttachStdout", true},
                    {"AttachStderr", true}};
    if (const auto size = exec.tty ? os::terminal_size(exec.in) : std::nullopt) {
      request["ConsoleSize"] = Json::array({size->rows, size->columns});
    }
    path_ = "/exec/" + text_at(engine.post(container_.path("/exec"), request), "/Id");
    connection_ = engine.hijack(engine.json_request(path_ + "/start", {{"Tty", exec.tty}}));
    if (exec.in >= 0) {
      input_.emplace([this](int cancel_fd) { send_input(exec_, connection_.get(), cancel_fd); });
    }
  }
  ContainerCommand(const ContainerCommand&) = delete;
  ContainerCommand& operator=(const ContainerCommand&) = delete;
  ~ContainerCommand() { shutdown(connection_.get(), SHUT_RDWR); }  // Input may be stuck on it.

  int run() {
    if (const int error = relay_output(); error != 0) {
      kill();  // The engine would let it write on for ever.
      return code_for_lost_output(error);
    }
    // The engine may close the streams a moment before it records the exit.
    for (model::Duration pause = 1ms;; pause = std::min<model::Duration>(2 * pause, 200ms)) {
      const Json facts = engine_.find(path_ + "/json");
      if (facts.is_null()) return 128 + SIGKILL;  // It has gone with its container.
      const std::optional<std::int64_t> code = number_at(facts, "/ExitCode");
      if (code && !flag_at(facts, "/Running")) return static_cast<int>(*code);
      wait_for({}, pause);
    }
  }

 private:
  // Gives the errno of a write that failed, or 0.
  int relay_output() {
    std::optional<os::SignalQueue> resizes;
    if (exec_.tty) {
      resizes.emplace({SIGWINCH});
      resize();
    }
    OutputSorter sorter(exec_.out, exec_.err, exec_.tty, exec_.cancel_fd);
    while (true) {
      const std::optional<int> ready = wait_for({resizes ? resizes->fd() : -1, connection_.get()});
      if (ready == connection_.get()) {
        if (!sorter.relay_from(connection_.get())) return sorter.error();
      } else if (resizes && resizes->next()) {
        resize();
      }
    }
  }

  // Gives the command up once it is cancelled or out of time.
  std::optional<int> wait_for(std::vector<int> fds, std::optional<model::Duration> most = {}) {
    if (exec_.timeout) {
      const model::Duration left = *exec_.timeout - (std::chrono::steady_clock::now() - began_);
      if (left <= 0s) give_up("did not end within " + jobspec::format_duration(*exec_.timeout));
      most = std::min(most.value_or(left), left);
    }
    fds.insert(fds.begin(), exec_.cancel_fd);
    const std::optional<int> ready = os::wait_readable(fds, most);
    if (ready == exec_.cancel_fd) give_up("was cancelled");
    return ready;
  }

  void resize() const {
    const os::TerminalSize size = os::terminal_size(exec_.in).value_or(os::TerminalSize{});
    try {
      engine_.post(fmt::format("{}/resize?h={}&w={}", path_, size.rows, size.columns));
    } catch (const Refusal&) {
      return;  // The command has ended.
    }
  }

  [[noreturn]] void give_up(const std::string& why) const {
    kill();
    throw std::runtime_error(exec_.command.front() + " " + why);
  }

  // The engine learns the pid only a while after the command has begun to run.
  [[nodiscard]] Json facts_with_pid() const {
    for (auto pause = 1ms;; pause *= 2) {
      Json facts = engine_.find(path_ + "/json");
      if (number_at(facts, "/Pid") != 0 || number_at(facts, "/ExitCode") || pause > 4s)
        return facts;
      os::wait_readable({}, pause);
    }
  }

  // The API has no call for this, and only root may signal the command from outside.
  void kill() const {
    const Json facts = facts_with_pid();
    const os::ProcessId process =
        visible_process(number_at(facts, "/Pid").value_or(0), text_at(facts, "/ContainerID"));
    const std::optional<int> pid = os::pid_of(process);
    if (!pid) return;
    const std::optional<int> inner_pid = os::innermost_pid(*pid);
    if (os::kill_tree(process) || !inner_pid) return;

    const Json killer = {
        {"Cmd", Json::array({"sh", "-c", fmt::format("kill -9 -{0} {0}", *inner_pid)})}};
    const std::string id = text_at(engine_.post(container_.path("/exec"), killer), "/Id");
    engine_.send(engine_.json_request("/exec/" + id + "/start", {{"Detach", true}}));
  }

  const Engine& engine_;
  Container container_;
  const Exec& exec_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::string path_;
  os::Fd connection_;
  std::optional<Background> input_;
};

}  // namespace

int run_command_in(const Engine& engine, const std::string& container, const Exec& exec) {
  return ContainerCommand(engine, container, exec).run();
}

}  // namespace drivers::docker
