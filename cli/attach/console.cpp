#include "cli/attach/console.hpp"

#include <unistd.h>

#include "os/environment.hpp"
#include "os/poll.hpp"
#include "os/terminal.hpp"

namespace cli {
namespace {

constexpr std::size_t most_queued = 65'536;
constexpr std::string_view erase_line = "\r\033[K";

// With wrapping off, the terminal cuts a long line, so that it can be erased again.
std::string unwrapped(const std::string& line) {
  return "\033[?7l\033[2m" + line + "\033[0m\033[?7h";
}

}  // namespace

Console::Outlet Console::open_outlet(int fd, const os::Sink::AwaitRoom& await_room) {
  const bool is_terminal = os::is_terminal(fd);
  return {.sink = os::Sink(fd, await_room),
          .is_terminal = is_terminal,
          .has_colour = is_terminal && !os::get_env("NO_COLOR") && os::get_env("TERM") != "dumb"};
}

Console::Console(const os::Sink::AwaitRoom& await_room)
    : out_(open_outlet(STDOUT_FILENO, await_room)),
      err_(open_outlet(STDERR_FILENO, await_room)),
      is_shared_(os::is_same_file(STDOUT_FILENO, STDERR_FILENO)) {}

void Console::write(store::Stream stream, std::string_view prefix, std::string_view text) {
  if (text.empty()) return;
  Outlet& outlet = stream == store::Stream::out ? out_ : err_;
  if (!std::exchange(shown_status_, {}).empty()) queue(err_, erase_line);
  if (is_shared_) end_line(&outlet == &out_ ? err_ : out_);
  if (outlet.writer != prefix) end_line(outlet);
  outlet.writer = prefix;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    if (!outlet.is_mid_line) queue(outlet, prefix);
    queue(outlet, line);
    outlet.is_mid_line = !line.ends_with('\n');
    text.remove_prefix(line.size());
  }
}

void Console::end_line(Outlet& outlet) {
  if (std::exchange(outlet.is_mid_line, false)) queue(outlet, "\n");
}

void Console::queue(Outlet& outlet, std::string_view bytes) {
  if (queued_for_ != &outlet || queued_.size() >= most_queued) send_queued();
  queued_for_ = &outlet;
  queued_ += bytes;
}

void Console::send_queued() {
  queued_for_->sink.write(queued_);
  queued_.clear();
}

void Console::flush() {
  const bool is_line_free = !err_.is_mid_line && !(is_shared_ && out_.is_mid_line);
  if (err_.has_colour && is_line_free && status_ != shown_status_) {
    queue(err_, erase_line);
    if (!status_.empty()) queue(err_, unwrapped(status_));
    shown_status_ = status_;
  }
  send_queued();
}

void Console::finish() {
  status_.clear();
  end_line(out_);
  end_line(err_);
  flush();
}

}  // namespace cli
