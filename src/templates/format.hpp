#pragma once

#include <span>
#include <string>
#include <string_view>

#include "templates/value.hpp"

// Values as Go's fmt package prints them.
namespace templates {

// As %v.
[[nodiscard]] std::string printed(const Value& value);

// As Sprint: with a space between two operands if neither is a string.
[[nodiscard]] std::string printed_together(std::span<const Value> values);

// As Sprintf.
[[nodiscard]] std::string formatted(std::string_view format, std::span<const Value> values);

// As %q.
[[nodiscard]] std::string go_quoted(std::string_view text);

// The fewest digits that read back as the number, with an exponent if it is outside the range.
[[nodiscard]] std::string shortest(double number, int lowest_exponent, int highest_exponent);

}  // namespace templates
