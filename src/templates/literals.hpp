#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "templates/value.hpp"

// Constants as Go spells them.
namespace templates {

// Reads "text", `text` or 'c', quotes included. Throws a Failure for a bad escape.
[[nodiscard]] std::string unquote(std::string_view literal);

// In any of Go's bases: 42, -0x2a, 0o52, 052, 0b101010, 1_000.
[[nodiscard]] std::optional<Integer> read_integer(std::string_view text);
[[nodiscard]] std::optional<Integer> read_decimal(std::string_view text);
[[nodiscard]] std::optional<double> read_real(std::string_view text);

// Takes the XXXX of a \uXXXX, and a second escape if they are a surrogate pair, as JSON has them.
[[nodiscard]] char32_t take_utf16_escape(std::string_view& text);

}  // namespace templates
