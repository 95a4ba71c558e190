#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hcl {

// Exact for every 64-bit integer, and good to 18 digits otherwise.
using Number = long double;

inline constexpr Number largest_exact_integer = 18446744073709551615.0L;
inline constexpr Number largest_number = 1e308L;

// Reads "12", "-1.5" or "1e3". Gives nothing for other text, for a number out of range, and for
// an integer whose last digits would be lost.
[[nodiscard]] std::optional<Number> parse_number(std::string_view text);

// In plain decimal, with no exponent and no needless zeros.
[[nodiscard]] std::string format_number(Number number);

// As format_number, but with an exponent for what is large or small: "1e+06".
[[nodiscard]] std::string format_compact_number(Number number);

// The number that the double's shortest spelling means, without its binary noise.
[[nodiscard]] Number from_double(double number);

[[nodiscard]] bool is_whole(Number number);

}  // namespace hcl
