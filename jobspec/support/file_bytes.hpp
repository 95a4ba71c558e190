#pragma once

#include <cstddef>
#include <string>

// Each of these reads until the end, or until it has more than `limit` bytes, so that the caller
// can refuse what is endless. Each throws std::runtime_error with the bare cause.
namespace jobspec {

// Waits for a pipe. The path "-" is standard input.
[[nodiscard]] std::string read_input(const std::string& path, std::size_t limit);

// Never waits: it refuses pipes and devices.
[[nodiscard]] std::string read_regular_file(const std::string& path, std::size_t limit);

}  // namespace jobspec
