#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "os/fd.hpp"

// Unix sockets, at paths of any length.
namespace os {

// Replaces a socket that is already there. The listener does not block.
[[nodiscard]] Fd listen_at(const std::string& path);
// An empty Fd if nobody listens there, or has room for another caller.
[[nodiscard]] Fd connect_to(const std::string& path);
// An empty Fd if nobody is waiting. Callers who are neither this user nor root are turned away.
[[nodiscard]] Fd accept_from(int listener);

[[nodiscard]] std::pair<Fd, Fd> stream_pair();
// Keeps each message whole, as send_descriptors needs.
[[nodiscard]] std::pair<Fd, Fd> message_pair();

// Sends what fits without waiting, and gives the count. Nothing if the other side is gone.
[[nodiscard]] std::optional<std::size_t> send_some(int socket, std::string_view bytes);
// Waits until all is sent. False if the other side is gone.
bool send_all(int socket, std::string_view bytes);

// Says that nothing more will be sent.
void hang_up(int socket) noexcept;
// Waits for the other side to do the same, or to close.
void await_hang_up(int socket, std::chrono::milliseconds patience) noexcept;

void send_descriptors(int socket, std::span<const int> fds);
// Nothing once the other side is gone.
[[nodiscard]] std::optional<std::vector<Fd>> receive_descriptors(int socket);

}  // namespace os
