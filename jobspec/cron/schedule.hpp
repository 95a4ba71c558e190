#pragma once

#include <bitset>
#include <chrono>
#include <optional>
#include <string_view>

namespace cron {

constexpr int first_year = 1970;
constexpr int last_year = 2099;

// Bit N stands for the number N, or for the year first_year + N.
using Numbers = std::bitset<last_year - first_year + 1>;

struct MonthDays {
  Numbers plain;
  Numbers nearest_workday;    // 15W
  bool last = false;          // L
  bool last_workday = false;  // LW
};

// Sunday is 0.
struct WeekDays {
  Numbers plain;
  Numbers last;  // 5L
  Numbers nth;   // 5#3 is bit 5 + 7 * (3 - 1).
};

struct Schedule {
  Numbers seconds;
  Numbers minutes;
  Numbers hours;
  Numbers months;
  Numbers years;
  // Absent for * and ?. When both are present, a day that matches either one matches.
  std::optional<MonthDays> month_days;
  std::optional<WeekDays> week_days;
};

// Throws std::invalid_argument with the cause.
[[nodiscard]] Schedule parse_schedule(std::string_view expression);

// The first matching clock reading that is not before `from`.
[[nodiscard]] std::optional<std::chrono::local_seconds> first_match(
    const Schedule& schedule, std::chrono::local_seconds from);

}  // namespace cron
