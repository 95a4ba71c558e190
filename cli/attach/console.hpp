#pragma once

#include <string>
#include <string_view>

#include "os/sink.hpp"
#include "store/data_dir.hpp"

namespace cli {

// The standard streams, shared by many writers of lines. It keeps their order, gives each writer
// lines of its own, and keeps a status line below them all.
class Console {
 public:
  explicit Console(const os::Sink::AwaitRoom& await_room = {});

  [[nodiscard]] bool is_terminal(store::Stream stream) const { return outlet(stream).is_terminal; }
  [[nodiscard]] bool has_colour(store::Stream stream) const { return outlet(stream).has_colour; }
  // The errno of the write that failed, after which the stream gets nothing more. Else 0.
  [[nodiscard]] int error(store::Stream stream) const { return outlet(stream).sink.error(); }

  // Puts the prefix before each line. An unfinished one goes on with this writer's next text,
  // unless another's comes between.
  void write(store::Stream stream, std::string_view prefix, std::string_view text);
  // Whole lines of runner's own, to standard error.
  void say(std::string_view lines) { write(store::Stream::err, "", lines); }
  void end_line(store::Stream stream) { end_line(stream == store::Stream::out ? out_ : err_); }
  // Shown only where there is colour. Empty: none.
  void set_status(std::string line) { status_ = std::move(line); }

  void flush();
  // Ends unfinished lines and takes the status line away.
  void finish();

 private:
  struct Outlet {
    os::Sink sink;
    bool is_terminal = false;
    bool has_colour = false;
    bool is_mid_line = false;
    std::string writer;  // The prefix of the unfinished line.
  };

  static Outlet open_outlet(int fd, const os::Sink::AwaitRoom& await_room);
  [[nodiscard]] const Outlet& outlet(store::Stream stream) const {
    return stream == store::Stream::out ? out_ : err_;
  }
  void queue(Outlet& outlet, std::string_view bytes);
  void end_line(Outlet& outlet);
  void send_queued();

  Outlet out_;
  Outlet err_;
  bool is_shared_;  // Both streams lead to one place.
  Outlet* queued_for_ = &err_;
  std::string queued_;
  std::string status_;
  std::string shown_status_;
};

}  // namespace cli
