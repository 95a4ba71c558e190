#pragma once

#include <memory>

#include "shim/line_matcher.hpp"
#include "shim/log_writer.hpp"
#include "shim/shim.hpp"

namespace shim {

// One of a run's output streams, on its way to the log.
class Output {
 public:
  Output(const Order& order, store::Stream stream);

  void connect(os::Fd source);
  // -1 once the stream has ended.
  [[nodiscard]] int fd() const { return source_.get(); }
  // Copies some of what is waiting. False if nothing was.
  bool pump();
  void drain();

  [[nodiscard]] bool has_shown_readiness() const { return has_matched_; }
  void stop_matching() { matcher_.reset(); }
  [[nodiscard]] LogWriter& log() { return log_; }

 private:
  LogWriter log_;
  os::Fd source_;
  std::unique_ptr<LineMatcher> matcher_;
  bool has_matched_ = false;
  bool is_torrent_ = false;  // The last read was a large one.
  bool is_widened_ = false;
};

}  // namespace shim
