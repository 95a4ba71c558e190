#include "jobspec/hcl/number.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace hcl {
namespace {

// The magnitude is digits[0].digits[1…] times ten to the exponent.
struct Decimal {
  std::string digits;
  int exponent = 0;
};

Decimal decimal_of(Number number) {
  constexpr int trusted_decimals = 17;
  std::array<char, 40> buffer{};
  char* end = std::to_chars(buffer.begin(), buffer.end(), std::fabs(number),
                            std::chars_format::scientific, trusted_decimals)
                  .ptr;
  char* mark = std::find(buffer.data(), end, 'e');
  Decimal decimal{std::string(buffer.data(), mark).erase(1, 1)};
  decimal.digits.erase(std::max<std::size_t>(decimal.digits.find_last_not_of('0') + 1, 1));
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, decimal.exponent);
  return decimal;
}

std::string format_magnitude(Number magnitude) {
  if (std::isinf(magnitude)) return "Inf";
  if (is_whole(magnitude) && magnitude <= largest_exact_integer) {
    return std::to_string(static_cast<std::uint64_t>(magnitude));
  }
  auto [digits, exponent] = decimal_of(magnitude);
  if (exponent < 0)
    return "0." + std::string(static_cast<std::size_t>(-exponent) - 1, '0') + digits;
  const std::size_t whole_digits = static_cast<std::size_t>(exponent) + 1;
  if (digits.size() > whole_digits) return digits.insert(whole_digits, ".");
  return digits.append(whole_digits - digits.size(), '0');
}

std::optional<Number> parse_magnitude(std::string_view text) {
  const char* begin = text.data();
  const char* end = begin + text.size();
  std::uint64_t integer = 0;
  const auto whole = std::from_chars(begin, end, integer);
  if (whole.ec == std::errc() && whole.ptr == end) return static_cast<Number>(integer);

  if (text.find_first_of(".0123456789") != 0) return std::nullopt;
  Number number = 0;
  const auto real = std::from_chars(begin, end, number);
  if (real.ec != std::errc() || real.ptr != end || number > largest_number) return std::nullopt;
  const bool loses_digits = whole.ptr == end && !text.ends_with(format_magnitude(number));
  return loses_digits ? std::nullopt : std::optional(number);
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const std::optional<Number> magnitude = parse_magnitude(text);
  return magnitude && is_negative ? -*magnitude : magnitude;
}

std::string format_number(Number number) {
  if (number < 0) return "-" + format_magnitude(-number);
  return std::isinf(number) ? "+Inf" : format_magnitude(number);
}

std::string format_compact_number(Number number) {
  if (std::isinf(number)) return format_number(number);
  auto [digits, exponent] = decimal_of(number);
  if (exponent >= -4 && exponent < 6) return format_number(number);
  if (digits.size() > 1) digits.insert(1, ".");
  return fmt::format("{}{}e{:+03}", number < 0 ? "-" : "", digits, exponent);
}

Number from_double(double number) {
  return parse_number(fmt::format("{}", number)).value_or(number);
}

bool is_whole(Number number) { return std::isfinite(number) && std::trunc(number) == number; }

}  // namespace hcl
