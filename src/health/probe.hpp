#pragma once

#include <functional>
#include <string>

#include "drivers/launch.hpp"
#include "http/http.hpp"
#include "model/input.hpp"

// Single probes. Each blocks for at most its timeout, and a failure is a result, not an exception.
namespace health {

struct Endpoint {
  std::string host;
  int port = 0;
  // Docker accepts connections to a published port before anything in the container listens.
  bool is_published = false;
  std::string container_process;  // An os::ProcessId, where the host can see one.
  int container_port = 0;
};

[[nodiscard]] model::CheckResult probe_tcp(const Endpoint& endpoint, model::Duration timeout);
[[nodiscard]] model::CheckResult probe_http(const http::Request& request);
// The status code is the command's exit code.
[[nodiscard]] model::CheckResult probe_command(const drivers::Launch& launch,
                                               const model::RunHandle& run,
                                               const jobspec::Strings& command,
                                               model::Duration timeout);

using Probe = std::function<model::CheckResult()>;

}  // namespace health
