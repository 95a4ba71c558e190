#pragma once

#include <span>
#include <stdexcept>
#include <string>

#include "cli/command.hpp"

namespace cli {

// The command line is wrong in itself, so the message is followed by where to find help.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Reads the words after a command's name. Flags take one dash or two and may follow operands.
// With -help, the operands are not counted.
[[nodiscard]] Arguments parse(const Command& command, std::span<const std::string> words);

}  // namespace cli
