#include "health/probe.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "drivers/driver.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/pipes.hpp"
#include "os/tcp.hpp"

namespace health {
namespace {

using namespace std::chrono_literals;
using model::CheckResult;
using model::CheckStatus;

constexpr std::size_t longest_output = 1024;

std::string shortened(std::string_view text) {
  return std::string(jobspec::trim(text.substr(0, longest_output)));
}

// Docker's proxy hangs up as soon as it finds nobody behind it.
bool is_hung_up_on(int socket) {
  std::array<char, 1> byte{};
  return os::wait_readable({socket}, 100ms) && os::read_some(socket, byte) == 0U;
}

}  // namespace

CheckResult probe_tcp(const Endpoint& endpoint, model::Duration timeout) {
  CheckResult unheard{
      CheckStatus::failure, 0,
      fmt::format("nothing in the container listens on port {}, other than on its loopback",
                  endpoint.container_port)};
  const std::optional<int> pid = os::pid_of(endpoint.container_process);
  const auto is_listening =
      pid ? os::is_listening_beside(*pid, endpoint.container_port) : std::nullopt;
  if (is_listening == false) return unheard;
  try {
    const os::Fd socket = os::connect_tcp(endpoint.host, endpoint.port, timeout);
    if (endpoint.is_published && !is_listening && is_hung_up_on(socket.get())) return unheard;
  } catch (const std::exception& error) {
    return {CheckStatus::failure, 0, error.what()};
  }
  return {CheckStatus::success, 0, "nomad: tcp ok"};
}

CheckResult probe_http(const http::Request& request) {
  std::string body;
  http::Request bounded = request;
  bounded.on_data = [&](const http::Response& /*head*/, std::string_view data) {
    body.append(data.substr(0, longest_output));
    return body.size() < longest_output;
  };
  try {
    const int status = http::send(bounded).status;
    if (status >= 200 && status < 300) return {CheckStatus::success, status, "nomad: http ok"};
    return {
        CheckStatus::failure, status,
        fmt::format("{} {} gave status {}{}{}", request.method, http::without_secrets(request.url),
                    status, body.empty() ? "" : ": ", shortened(body))};
  } catch (const std::exception& error) {
    return {CheckStatus::failure, 0, error.what()};
  }
}

CheckResult probe_command(const drivers::Launch& launch, const model::RunHandle& run,
                          const jobspec::Strings& command, model::Duration timeout) {
  try {
    const os::Fd output = os::make_memory_file();
    const int code =
        drivers::driver_named(launch.driver)
            .exec(
                launch, run,
                {.command = command, .out = output.get(), .err = output.get(), .timeout = timeout});
    const std::string text = shortened(os::read_head(output.get(), longest_output));
    if (code == 0) return {CheckStatus::success, 0, text};
    return {CheckStatus::failure, code,
            fmt::format("{} exited with code {}{}{}", command.front(), code,
                        text.empty() ? "" : ": ", text)};
  } catch (const std::exception& error) {
    return {CheckStatus::failure, 0, error.what()};
  }
}

}  // namespace health
