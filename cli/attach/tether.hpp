#pragma once

#include <optional>
#include <vector>

#include "os/poll.hpp"
#include "os/self.hpp"

namespace cli {

// What ties a command to its user: signals, its terminal and its parent process.
// Under nohup, only SIGINT and SIGTERM count.
class Tether {
 public:
  Tether();

  [[nodiscard]] std::vector<os::Awaited> awaited() const;
  // A signal that has come. The loss of the terminal or the parent reads as one SIGHUP.
  std::optional<int> next_signal();

 private:
  bool is_under_nohup_;
  os::SignalQueue signals_;
  os::Fd parent_;
  int terminal_ = -1;
};

}  // namespace cli
