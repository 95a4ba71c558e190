#include "drivers/docker/output.hpp"

#include <algorithm>
#include <array>

#include "os/fd.hpp"

namespace drivers::docker {
namespace {

constexpr std::size_t frame_header_bytes = 8;

std::string_view take_front(std::string_view& bytes, std::size_t most) {
  const std::string_view front = bytes.substr(0, most);
  bytes.remove_prefix(front.size());
  return front;
}

bool deliver(os::Sink& target, std::string_view bytes) {
  return !target.is_open() || target.write(bytes);
}

}  // namespace

bool OutputSorter::relay_from(int connection) {
  std::array<char, 65536> buffer;
  const std::optional<std::size_t> count = os::read_some(connection, buffer);
  return !count || (*count > 0 && feed({buffer.data(), *count}));
}

bool OutputSorter::feed(std::string_view bytes) {
  if (has_terminal_) return deliver(out_, bytes);
  while (!bytes.empty()) {
    if (bytes_left_ == 0) {
      header_ += take_front(bytes, frame_header_bytes - header_.size());
      if (header_.size() == frame_header_bytes) read_header();
    } else {
      const std::string_view piece = take_front(bytes, bytes_left_);
      bytes_left_ -= piece.size();
      if (!deliver(is_for_out_ ? out_ : err_, piece)) return false;
    }
  }
  return true;
}

void OutputSorter::read_header() {
  is_for_out_ = header_.front() == 1;
  for (const char byte : header_.substr(4)) {
    bytes_left_ = (bytes_left_ << 8) | static_cast<unsigned char>(byte);
  }
  header_.clear();
}

}  // namespace drivers::docker
