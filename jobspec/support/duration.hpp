#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

// Durations as Go, and so Nomad, spells them.
namespace jobspec {

// Reads "1h30m", "1.5s" or "0". Gives nothing for other text, or past about 292 years.
[[nodiscard]] std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text);

// Writes "10m0s", "1.086776767s" or "100ms".
[[nodiscard]] std::string format_duration(std::chrono::nanoseconds duration);

// As a person would write it, without parts that are zero: "10m" for "10m0s".
[[nodiscard]] std::string tidy_duration(std::chrono::nanoseconds duration);

}  // namespace jobspec
