#include "os/socket.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "os/files.hpp"

namespace os {
namespace {

constexpr std::size_t most_descriptors = 4;

// A socket's address holds only 107 bytes, so a longer path is reached through its open folder.
class SocketAddress {
 public:
  explicit SocketAddress(std::string path) {
    if (path.size() >= sizeof address_.sun_path) {
      folder_ = open_if_exists(parent_path(path), O_PATH | O_DIRECTORY);
      path = "/proc/self/fd/" + std::to_string(folder_.get()) + "/" + file_name(path);
    }
    path.copy(address_.sun_path, sizeof address_.sun_path - 1);
  }

  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }

 private:
  Fd folder_;
  sockaddr_un address_{.sun_family = AF_UNIX};
};

Fd unix_socket() {
  return own(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
             "cannot make a socket");
}

std::pair<Fd, Fd> socket_pair(int type) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot make a socket");
  }
  return {Fd(ends[0]), Fd(ends[1])};
}

struct DescriptorMessage {
  char byte = 0;
  iovec data{.iov_base = &byte, .iov_len = 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(most_descriptors * sizeof(int))> control{};
  msghdr header{.msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

}  // namespace

Fd listen_at(const std::string& path) {
  Fd listener = unix_socket();
  remove_file(path);
  if (bind(listener.get(), SocketAddress(path).get(), sizeof(sockaddr_un)) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    throw_errno("cannot listen at " + path);
  }
  return listener;
}

Fd connect_to(const std::string& path) {
  Fd connection = unix_socket();
  if (connect(connection.get(), SocketAddress(path).get(), sizeof(sockaddr_un)) == 0) {
    return connection;
  }
  if (errno == ENOENT || errno == ENOTDIR || errno == ECONNREFUSED || errno == EAGAIN) return {};
  throw_errno("cannot connect to " + path);
}

Fd accept_from(int listener) {
  while (true) {
    Fd connection(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (!connection) {
      if (errno == EAGAIN || errno == ECONNABORTED || errno == EINTR) return {};
      throw_errno("cannot accept a connection");
    }
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
        (peer.uid == geteuid() || peer.uid == 0)) {
      return connection;
    }
  }
}

std::pair<Fd, Fd> stream_pair() { return socket_pair(SOCK_STREAM | SOCK_NONBLOCK); }
std::pair<Fd, Fd> message_pair() { return socket_pair(SOCK_SEQPACKET); }

std::optional<std::size_t> send_some(int socket, std::string_view bytes) {
  const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (count >= 0) return count;
  if (errno == EAGAIN || errno == EINTR) return 0;
  return std::nullopt;
}

bool send_all(int socket, std::string_view bytes) {
  while (const std::optional<std::size_t> count = send_some(socket, bytes)) {
    bytes.remove_prefix(*count);
    if (bytes.empty()) return true;
    pollfd writable{.fd = socket, .events = POLLOUT};
    poll(&writable, 1, -1);
  }
  return false;
}

void hang_up(int socket) noexcept { shutdown(socket, SHUT_WR); }

void await_hang_up(int socket, std::chrono::milliseconds patience) noexcept {
  pollfd closed{.fd = socket, .events = POLLRDHUP};
  poll(&closed, 1, static_cast<int>(patience.count()));
}

void send_descriptors(int socket, std::span<const int> fds) {
  DescriptorMessage message;
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  rights->cmsg_len = CMSG_LEN(fds.size_bytes());
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  if (!fds.empty()) std::memcpy(CMSG_DATA(rights), fds.data(), fds.size_bytes());
  message.header.msg_controllen = fds.empty() ? 0 : CMSG_SPACE(fds.size_bytes());
  while (sendmsg(socket, &message.header, MSG_NOSIGNAL) < 0) {
    if (errno != EINTR && errno != EAGAIN) throw_errno("cannot hand over descriptors");
    pollfd writable{.fd = socket, .events = POLLOUT};
    poll(&writable, 1, -1);
  }
}

std::optional<std::vector<Fd>> receive_descriptors(int socket) {
  DescriptorMessage message;
  ssize_t count = 0;
  do {
    count = recvmsg(socket, &message.header, MSG_CMSG_CLOEXEC);
  } while (count < 0 && errno == EINTR);
  if (count <= 0) return std::nullopt;
  if ((message.header.msg_flags & MSG_CTRUNC) != 0) {
    errno = EMFILE;
    throw_errno("cannot receive descriptors");
  }

  std::vector<Fd> received;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&message.header)) {
    std::array<int, most_descriptors> fds{};
    const std::size_t bytes = rights->cmsg_len - CMSG_LEN(0);
    std::memcpy(fds.data(), CMSG_DATA(rights), bytes);
    for (const int fd : std::span(fds).first(bytes / sizeof(int))) received.emplace_back(fd);
  }
  return received;
}

}  // namespace os
