#include <fmt/core.h>

#include <cctype>
#include <span>
#include <stdexcept>
#include <vector>

#include "jobspec/cron/cron.hpp"
#include "jobspec/cron/schedule.hpp"
#include "jobspec/support/text.hpp"

namespace cron {
namespace {

constexpr std::string_view month_names[] = {"JANUARY",   "FEBRUARY", "MARCH",    "APRIL",
                                            "MAY",       "JUNE",     "JULY",     "AUGUST",
                                            "SEPTEMBER", "OCTOBER",  "NOVEMBER", "DECEMBER"};
constexpr std::string_view day_names[] = {"SUNDAY",   "MONDAY", "TUESDAY", "WEDNESDAY",
                                          "THURSDAY", "FRIDAY", "SATURDAY"};

constexpr std::pair<std::string_view, std::string_view> shorthands[] = {
    {"@YEARLY", "0 0 1 1 *"}, {"@ANNUALLY", "0 0 1 1 *"}, {"@MONTHLY", "0 0 1 * *"},
    {"@WEEKLY", "0 0 * * 0"}, {"@DAILY", "0 0 * * *"},    {"@HOURLY", "0 * * * *"},
};

struct Field {
  std::string_view name;
  int min;
  int max;
  std::span<const std::string_view> names{};  // From `min` up.
  int bit_zero = 0;
  bool max_is_min = false;  // Sunday is both 0 and 7.
};

constexpr Field second_field{"second", 0, 59};
constexpr Field minute_field{"minute", 0, 59};
constexpr Field hour_field{"hour", 0, 23};
constexpr Field month_day_field{"day of month", 1, 31};
constexpr Field month_field{"month", 1, 12, month_names};
constexpr Field week_day_field{"day of week", 0, 7, day_names, 0, true};
constexpr Field week_field{"week of month", 1, 5};
constexpr Field year_field{"year", first_year, last_year, {}, first_year};

bool is_wildcard(std::string_view text) { return text == "*" || text == "?"; }

int read_number(const Field& field, std::string_view text) {
  int named = field.min;
  for (const std::string_view name : field.names) {
    if (text == name || text == name.substr(0, 3)) return named;
    ++named;
  }
  const auto number = jobspec::parse_integer(text);
  if (!number || *number < field.min || *number > field.max) {
    throw std::invalid_argument(
        fmt::format("{} \"{}\" is not between {} and {}", field.name, text, field.min, field.max));
  }
  return static_cast<int>(*number);
}

std::size_t bit_of(const Field& field, int number) {
  if (field.max_is_min && number == field.max) number = field.min;
  return static_cast<std::size_t>(number - field.bit_zero);
}

std::size_t read_bit(const Field& field, std::string_view text) {
  return bit_of(field, read_number(field, text));
}

// One of *, N and N-M, with or without /STEP.
Numbers read_range(const Field& field, std::string_view item) {
  const auto slash = item.find('/');
  const bool stepped = slash != std::string_view::npos;
  const std::string_view range = item.substr(0, slash);
  int from = field.min;
  int to = field.max_is_min ? field.max - 1 : field.max;
  const int step = stepped ? read_number({"step", 1, to}, item.substr(slash + 1)) : 1;

  if (const auto dash = range.find('-'); dash != std::string_view::npos) {
    from = read_number(field, range.substr(0, dash));
    to = read_number(field, range.substr(dash + 1));
    if (field.max_is_min && to == field.min && from > to) to = field.max;
  } else if (!is_wildcard(range)) {
    from = read_number(field, range);
    to = stepped ? std::max(from, to) : from;
  }
  if (from > to) {
    throw std::invalid_argument(fmt::format(
        "{} range \"{}\" runs backwards; write two ranges with a comma", field.name, range));
  }
  Numbers numbers;
  for (int number = from; number <= to; number += step) numbers.set(bit_of(field, number));
  return numbers;
}

Numbers read_list(const Field& field, std::string_view text) {
  Numbers numbers;
  for (const std::string& item : jobspec::split(text, ",")) numbers |= read_range(field, item);
  return numbers;
}

std::optional<MonthDays> read_month_days(std::string_view text) {
  if (is_wildcard(text)) return std::nullopt;
  MonthDays days;
  for (const std::string& item : jobspec::split(text, ",")) {
    if (item == "L") {
      days.last = true;
    } else if (item == "LW") {
      days.last_workday = true;
    } else if (item.size() > 1 && item.ends_with('W')) {
      days.nearest_workday.set(read_bit(month_day_field, item.substr(0, item.size() - 1)));
    } else {
      days.plain |= read_range(month_day_field, item);
    }
  }
  return days;
}

std::optional<WeekDays> read_week_days(std::string_view text) {
  if (is_wildcard(text)) return std::nullopt;
  WeekDays days;
  for (const std::string& item : jobspec::split(text, ",")) {
    if (item.size() > 1 && item.ends_with('L')) {
      days.last.set(read_bit(week_day_field, item.substr(0, item.size() - 1)));
    } else if (const auto hash = item.find('#'); hash != std::string::npos) {
      const std::size_t week = read_bit(week_field, item.substr(hash + 1));
      days.nth.set(read_bit(week_day_field, item.substr(0, hash)) + 7 * (week - 1));
    } else {
      days.plain |= read_range(week_day_field, item);
    }
  }
  return days;
}

std::vector<std::string> upper_case_words(std::string_view expression) {
  std::string text(expression);
  for (char& letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    letter = std::isspace(byte) != 0 ? ' ' : static_cast<char>(std::toupper(byte));
  }
  std::vector<std::string> words = jobspec::split(text, " ");
  std::erase(words, "");
  return words;
}

std::vector<std::string> seven_fields(std::string_view expression) {
  std::vector<std::string> fields = upper_case_words(expression);
  for (const auto& [name, meaning] : shorthands) {
    if (fields.size() == 1 && fields[0] == name) fields = upper_case_words(meaning);
  }
  if (fields.size() == 1 && fields[0].starts_with('@')) {
    throw std::invalid_argument(
        "the shorthands are @yearly, @annually, @monthly, @weekly, @daily and @hourly");
  }
  if (fields.size() < 5 || fields.size() > 7) {
    throw std::invalid_argument(fmt::format(
        "expected 5 to 7 fields ([second] minute hour day month weekday [year]), not {}",
        fields.size()));
  }
  if (fields.size() == 5) fields.emplace_back("*");
  if (fields.size() == 6) fields.insert(fields.begin(), "0");
  return fields;
}

}  // namespace

Schedule parse_schedule(std::string_view expression) {
  const std::vector<std::string> fields = seven_fields(expression);
  return {.seconds = read_list(second_field, fields[0]),
          .minutes = read_list(minute_field, fields[1]),
          .hours = read_list(hour_field, fields[2]),
          .months = read_list(month_field, fields[4]),
          .years = read_list(year_field, fields[6]),
          .month_days = read_month_days(fields[3]),
          .week_days = read_week_days(fields[5])};
}

std::optional<std::string> why_invalid(std::string_view expression) {
  try {
    (void)parse_schedule(expression);
    return std::nullopt;
  } catch (const std::invalid_argument& mistake) {
    return mistake.what();
  }
}

}  // namespace cron
