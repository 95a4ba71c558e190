#include "codec/channel.hpp"

#include <array>

#include "os/socket.hpp"

namespace codec {

bool LineReader::fill(int socket) {
  std::array<char, 4096> chunk;
  while (const std::optional<std::size_t> count = os::read_some(socket, chunk)) {
    if (*count == 0) return false;
    buffer_.append(chunk.data(), *count);
  }
  return true;
}

std::optional<std::string> LineReader::next() {
  const std::size_t end = buffer_.find('\n', searched_);
  if (end == std::string::npos) {
    searched_ = buffer_.size();
    if (buffer_.empty()) buffer_.shrink_to_fit();
    return std::nullopt;
  }
  std::string line = buffer_.substr(0, end);
  buffer_.erase(0, end + 1);
  searched_ = 0;
  return line;
}

void Channel::send(const std::string& line) {
  if (socket_) os::send_all(socket_.get(), line + '\n');  // A failure shows in receive().
}

std::optional<std::string> Channel::receive() {
  if (std::optional<std::string> line = reader_.next()) return line;
  if (socket_ && !reader_.fill(socket_.get())) socket_.close();
  return reader_.next();
}

std::optional<std::string> Channel::await() {
  while (true) {
    if (std::optional<std::string> line = receive(); line || !is_open()) return line;
    os::wait_readable({fd()});
  }
}

LoopChannel::LoopChannel(os::Loop& loop, os::Fd socket,
                         std::function<void(const std::string&)> on_line, os::Callback on_close)
    : listener_(std::make_shared<Listener>(Listener{std::move(on_line), std::move(on_close)})),
      watch_(loop, std::move(socket), [this] { serve(); }) {}

void LoopChannel::send(const std::string& line) {
  const bool was_backed_up = is_backed_up();
  unsent_.append(line).push_back('\n');
  if (was_backed_up) return;
  flush();
  if (is_backed_up()) watch_.watch_writes(true);
}

void LoopChannel::flush() {
  // If the other side is gone the bytes are dropped, and reading reports the closing.
  unsent_.erase(0, os::send_some(watch_.fd(), unsent_).value_or(unsent_.size()));
  if (unsent_.empty()) unsent_.shrink_to_fit();
}

void LoopChannel::serve() {
  if (is_backed_up()) {
    flush();
    watch_.watch_writes(is_backed_up());
  }
  const bool is_open = reader_.fill(watch_.fd());
  if (!is_open) watch_.pause();

  const std::shared_ptr<Listener> listener = listener_;
  while (const std::optional<std::string> line = reader_.next()) {
    listener->on_line(*line);
    if (listener.use_count() == 1) return;  // That destroyed this channel.
  }
  if (!is_open) listener->on_close();
}

}  // namespace codec
