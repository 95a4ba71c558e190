#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "os/fd.hpp"

namespace os {

// Why a server could not listen there, or nothing if it could.
[[nodiscard]] std::optional<std::string> why_cannot_listen(const std::string& ip, int port);

struct PortRange {
  int first = 0;
  int last = 0;
};
// Where the kernel takes ports from for outgoing connections.
[[nodiscard]] PortRange outgoing_ports();

// Throws with the cause if there is no connection in time.
[[nodiscard]] Fd connect_tcp(const std::string& host, int port, std::chrono::nanoseconds timeout);

// Whether anything listens on that port, beyond loopback, in the network namespace of a process.
// Nothing if that cannot be seen.
[[nodiscard]] std::optional<bool> is_listening_beside(int pid, int port);
// The first IPv4 address, beyond loopback, in that namespace. Empty if none can be seen.
[[nodiscard]] std::string ip_beside(int pid);

}  // namespace os
