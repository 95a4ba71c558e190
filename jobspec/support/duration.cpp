#include "jobspec/support/duration.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace jobspec {
namespace {

constexpr std::uint64_t microsecond = 1'000;
constexpr std::uint64_t millisecond = 1'000 * microsecond;
constexpr std::uint64_t second = 1'000 * millisecond;
constexpr std::uint64_t minute = 60 * second;
constexpr std::uint64_t hour = 60 * minute;

struct TimeUnit {
  std::string_view name;
  std::uint64_t nanoseconds;
};

constexpr std::array<TimeUnit, 8> time_units{{{"ns", 1},
                                              {"us", microsecond},
                                              {"µs", microsecond},
                                              {"μs", microsecond},
                                              {"ms", millisecond},
                                              {"s", second},
                                              {"m", minute},
                                              {"h", hour}}};

std::string_view take_prefix(std::string_view& text, std::size_t length) {
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(taken.size());
  return taken;
}

// Takes one "1.5h" off the front of the text.
std::optional<std::int64_t> take_duration_term(std::string_view& text) {
  const std::string_view whole = take_prefix(text, text.find_first_not_of("0123456789"));
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_prefix(text, text.find_first_not_of("0123456789"));
  }
  const std::string_view name = take_prefix(text, text.find_first_of(".0123456789"));
  const auto* unit = std::ranges::find(time_units, name, &TimeUnit::name);
  if (unit == time_units.end() || (whole.empty() && fraction.empty())) return std::nullopt;

  std::int64_t term = 0;
  for (const char digit : whole) {
    if (__builtin_mul_overflow(term, 10, &term) ||
        __builtin_add_overflow(term, (digit - '0') * unit->nanoseconds, &term)) {
      return std::nullopt;
    }
  }
  std::uint64_t part = 0;
  for (auto digit = fraction.rbegin(); digit != fraction.rend(); ++digit) {
    part = (part + (*digit - '0') * unit->nanoseconds) / 10;
  }
  if (__builtin_add_overflow(term, part, &term)) return std::nullopt;
  return term;
}

std::string in_units(std::uint64_t nanoseconds, std::uint64_t unit) {
  std::string fraction = std::to_string(unit + nanoseconds % unit).substr(1);
  fraction.erase(fraction.find_last_not_of('0') + 1);
  return std::to_string(nanoseconds / unit) + (fraction.empty() ? "" : "." + fraction);
}

}  // namespace

std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text == "0") return std::chrono::nanoseconds(0);
  if (text.empty()) return std::nullopt;

  std::int64_t total = 0;
  while (!text.empty()) {
    const std::optional<std::int64_t> term = take_duration_term(text);
    if (!term || __builtin_add_overflow(total, *term, &total)) return std::nullopt;
  }
  return std::chrono::nanoseconds(negative ? -total : total);
}

std::string format_duration(std::chrono::nanoseconds duration) {
  const bool negative = duration.count() < 0;
  const auto bits = static_cast<std::uint64_t>(duration.count());
  const std::uint64_t count = negative ? -bits : bits;
  std::string text = negative ? "-" : "";

  if (count == 0) return "0s";
  if (count < microsecond) return text + std::to_string(count) + "ns";
  if (count < millisecond) return text + in_units(count, microsecond) + "µs";
  if (count < second) return text + in_units(count, millisecond) + "ms";
  if (count >= hour) text += std::to_string(count / hour) + "h";
  if (count >= minute) text += std::to_string(count % hour / minute) + "m";
  return text + in_units(count % minute, second) + "s";
}

std::string tidy_duration(std::chrono::nanoseconds duration) {
  std::string text = format_duration(duration);
  if (text.ends_with("m0s")) text.resize(text.size() - 2);
  if (text.ends_with("h0m")) text.resize(text.size() - 2);
  return text;
}

}  // namespace jobspec
