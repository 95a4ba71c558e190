#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "codec/channel.hpp"
#include "drivers/launch.hpp"

// The small parent of one run. It reaps it, keeps its logs and records its exit, and does all that
// without a supervisor if it must. It sends a model::report for each piece of news, and says the
// ones that matter again to each new supervisor.
namespace shim {

struct Order {
  static constexpr std::string_view tag = "run";
  std::string data_dir;
  drivers::Launch launch;
  jobspec::Logs logs;
  bool is_first_run = false;  // So there are no log files to look for.
  std::string ready_log;
};

namespace command {
// Each signal is sent once, however often it is asked for. 0 is the driver's usual one.
struct Stop {
  static constexpr std::string_view tag = "stop";
  int signal = 0;
};
struct Signal {
  static constexpr std::string_view tag = "signal";
  int signal = 0;
};
using Any = std::variant<Stop, Signal>;
}  // namespace command

// Returns once the run is over and its journal has been removed, which is how the supervisor says
// that it has stored the outcome.
void run(Order order, codec::Channel supervisor, os::Fd journal);

void describe(codec::Archive& field, Order& order);
[[nodiscard]] std::string encode(const command::Any& command);
[[nodiscard]] command::Any decode_command(std::string_view line);

}  // namespace shim
