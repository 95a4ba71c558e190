#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "os/fd.hpp"
#include "os/loop.hpp"

// Messages over a socket, one line each.
namespace codec {

// Cuts what a socket delivers into lines.
class LineReader {
 public:
  // Reads what has arrived, without waiting. False once the other side is gone.
  bool fill(int socket);
  std::optional<std::string> next();

 private:
  std::string buffer_;
  std::size_t searched_ = 0;
};

// For a process with no event loop.
class Channel {
 public:
  explicit Channel(os::Fd socket = {}) : socket_(std::move(socket)) {}

  [[nodiscard]] int fd() const { return socket_.get(); }
  // False once the other side is gone. Lines that it sent can still be received.
  [[nodiscard]] bool is_open() const { return static_cast<bool>(socket_); }

  void send(const std::string& line);
  // A line that has arrived. Call it until there is none before waiting on fd().
  std::optional<std::string> receive();
  // Waits for a line. Nothing if the other side goes away first.
  std::optional<std::string> await();

 private:
  os::Fd socket_;
  LineReader reader_;
};

// For the event loop. It never waits: what cannot be sent yet is queued.
// A callback may destroy the channel.
class LoopChannel {
 public:
  LoopChannel(os::Loop& loop, os::Fd socket, std::function<void(const std::string&)> on_line,
              os::Callback on_close);

  void send(const std::string& line);
  [[nodiscard]] bool is_backed_up() const { return !unsent_.empty(); }

 private:
  struct Listener {
    std::function<void(const std::string&)> on_line;
    os::Callback on_close;
  };

  void serve();
  void flush();

  std::shared_ptr<Listener> listener_;
  os::FdWatch watch_;
  LineReader reader_;
  std::string unsent_;
};

}  // namespace codec
