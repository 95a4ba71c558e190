#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "cli/remote/cluster.hpp"

namespace cli::remote {

// A blocking query may return at once, time after time.
inline constexpr std::chrono::milliseconds shortest_turn{50};

// A command that waits should outlast an election or an agent's restart, but not wait for ever.
class Outage {
 public:
  static constexpr std::chrono::seconds pause{1};

  // Throws the failure if another try is of no use. Gives a warning for an outage's first.
  [[nodiscard]] std::optional<std::string> bear(const Failure& failure);
  void end() { began_.reset(); }

 private:
  std::optional<std::chrono::steady_clock::time_point> began_;
};

// Calls `look` until it returns true. Between two calls it waits for `path` to change, but for no
// longer than `longest`.
void keep_looking(const Cluster& cluster, const std::string& path,
                  std::chrono::milliseconds longest, const std::function<bool()>& look);

}  // namespace cli::remote
