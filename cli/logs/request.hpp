#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace cli {

// What the flags and operands of `alloc logs` ask for.
struct LogRequest {
  std::optional<std::string> task;
  std::vector<store::Stream> streams;  // A second one goes to standard error.
  // At most one of these is set. With neither, all that is kept.
  std::optional<std::uint64_t> last_bytes;
  std::optional<std::uint64_t> last_lines;
};

[[nodiscard]] LogRequest log_request(const Arguments& arguments);

}  // namespace cli
