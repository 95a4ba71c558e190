#include "os/tcp.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace os {
namespace {

using Addresses = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

Addresses resolve(const std::string& host, int port) {
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found)) {
    throw std::runtime_error(fmt::format("cannot resolve {}: {}", host, gai_strerror(error)));
  }
  return {found, freeaddrinfo};
}

Fd tcp_socket(const addrinfo& address) {
  return own(socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
             "cannot make a socket");
}

// 0, or the errno.
int connect_within(int socket, const addrinfo& address, std::chrono::nanoseconds timeout) {
  if (connect(socket, address.ai_addr, address.ai_addrlen) == 0) return 0;
  if (errno != EINPROGRESS) return errno;
  pollfd connected{.fd = socket, .events = POLLOUT};
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(timeout).count();
  if (poll(&connected, 1, static_cast<int>(std::min<long long>(wait, INT_MAX))) <= 0) {
    return ETIMEDOUT;
  }
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

}  // namespace

std::optional<std::string> why_cannot_listen(const std::string& ip, int port) {
  const Addresses address = resolve(ip, port);
  const Fd trial = tcp_socket(*address);
  const int on = 1;  // As servers do, so that a closed connection's afterlife is no obstacle.
  setsockopt(trial.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  // A low port is not ours to bind, but may be the Docker daemon's.
  if (bind(trial.get(), address->ai_addr, address->ai_addrlen) == 0 || errno == EACCES) {
    return std::nullopt;
  }
  return std::strerror(errno);
}

PortRange outgoing_ports() {
  PortRange range{32768, 60999};
  if (const auto text = read_file_if_exists("/proc/sys/net/ipv4/ip_local_port_range")) {
    std::sscanf(text->c_str(), "%d %d", &range.first, &range.last);
  }
  return range;
}

Fd connect_tcp(const std::string& host, int port, std::chrono::nanoseconds timeout) {
  const Addresses addresses = resolve(host, port);
  int error = 0;
  for (const addrinfo* address = addresses.get(); address != nullptr; address = address->ai_next) {
    Fd connection = tcp_socket(*address);
    error = connect_within(connection.get(), *address, timeout);
    if (error == 0) return connection;
  }
  errno = error;
  throw_errno(fmt::format("cannot connect to {}:{}", host, port));
}

std::optional<bool> is_listening_beside(int pid, int port) {
  constexpr unsigned listening = 0x0A;
  std::optional<bool> found;
  for (const char* table : {"tcp", "tcp6"}) {
    const Fd file(open(fmt::format("/proc/{}/net/{}", pid, table).c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) continue;
    found = false;
    for (const std::string& line : jobspec::split(read_to_end(file.get()), "\n")) {
      char ip[33] = {};
      unsigned local_port = 0;
      unsigned state = 0;
      if (std::sscanf(line.c_str(), "%*s %32[0-9A-F]:%X %*s %X", ip, &local_port, &state) != 3) {
        continue;
      }
      const std::string_view address = ip;
      const bool is_loopback =
          address.ends_with("0100007F") || address == "00000000000000000000000001000000";
      if (state == listening && std::cmp_equal(local_port, port) && !is_loopback) return true;
    }
  }
  return found;
}

// The routing table has a line "|-- IP", and below it "/32 host LOCAL" if that is our own.
std::string ip_beside(int pid) {
  const Fd file(open(fmt::format("/proc/{}/net/fib_trie", pid).c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return "";
  std::string ip;
  for (const std::string& line : jobspec::split(read_to_end(file.get()), "\n")) {
    const std::string_view entry = jobspec::trim(line);
    if (entry.starts_with("|-- ")) ip = entry.substr(entry.find(' ') + 1);
    if (entry == "/32 host LOCAL" && !ip.starts_with("127.")) return ip;
  }
  return "";
}

}  // namespace os
