#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jobspec {

[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);

// Keeps empty parts. The separator must not be empty.
[[nodiscard]] std::vector<std::string> split(std::string_view text, std::string_view separator);

// Without the ASCII white space at either end.
[[nodiscard]] std::string_view trim(std::string_view text);

[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from,
                                      std::string_view to);

// The whole text as a decimal integer, or nothing.
[[nodiscard]] std::optional<long long> parse_integer(std::string_view text);

// Valid UTF-8 on one line: control characters and stray bytes are spelt out as \xNN, so that
// they cannot steer a terminal. Tabs stay.
[[nodiscard]] std::string printable(std::string_view text);

// `did you mean "x"?` for the candidate that is a likely slip away from `word`, or else "".
[[nodiscard]] std::string did_you_mean(std::string_view word,
                                       std::span<const std::string> candidates);

}  // namespace jobspec
