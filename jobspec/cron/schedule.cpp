#include "jobspec/cron/schedule.hpp"

#include <algorithm>

namespace cron {
namespace {

namespace chrono = std::chrono;

struct Date {
  int year;
  unsigned month;
  unsigned day;
  unsigned week_day;
  unsigned month_length;
};

Date date_of(chrono::local_days day) {
  const chrono::year_month_day date(day);
  return {.year = static_cast<int>(date.year()),
          .month = static_cast<unsigned>(date.month()),
          .day = static_cast<unsigned>(date.day()),
          .week_day = chrono::weekday(day).c_encoding(),
          .month_length = static_cast<unsigned>((date.year() / date.month() / chrono::last).day())};
}

// The Monday to Friday that is nearest to `day`, without leaving the date's month.
unsigned workday_nearest(unsigned day, const Date& date) {
  const unsigned week_day = (date.week_day + 35 + day - date.day) % 7;
  if (week_day == 6) return day == 1 ? day + 2 : day - 1;
  if (week_day == 0) return day == date.month_length ? day - 2 : day + 1;
  return day;
}

bool matches(const MonthDays& days, const Date& date) {
  if (days.plain[date.day] || (days.last && date.day == date.month_length)) return true;
  if (days.last_workday && date.day == workday_nearest(date.month_length, date)) return true;
  for (unsigned day = 1; day <= date.month_length; ++day) {
    if (days.nearest_workday[day] && date.day == workday_nearest(day, date)) return true;
  }
  return false;
}

bool matches(const WeekDays& days, const Date& date) {
  return days.plain[date.week_day] || days.nth[date.week_day + 7 * ((date.day - 1) / 7)] ||
         (days.last[date.week_day] && date.day + 7 > date.month_length);
}

bool matches(const Schedule& schedule, const Date& date) {
  const auto year = static_cast<std::size_t>(date.year - first_year);
  if (!schedule.years[year] || !schedule.months[date.month]) return false;
  if (!schedule.month_days && !schedule.week_days) return true;
  return (schedule.month_days && matches(*schedule.month_days, date)) ||
         (schedule.week_days && matches(*schedule.week_days, date));
}

std::optional<chrono::seconds> first_time_of_day(const Schedule& schedule, chrono::seconds from) {
  constexpr std::size_t minute = 60;
  constexpr std::size_t hour = 60 * minute;
  for (auto time = static_cast<std::size_t>(from.count()); time < 24 * hour;) {
    if (!schedule.hours[time / hour]) {
      time += hour - time % hour;
    } else if (!schedule.minutes[time % hour / minute]) {
      time += minute - time % minute;
    } else if (!schedule.seconds[time % minute]) {
      ++time;
    } else {
      return chrono::seconds(time);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<chrono::local_seconds> first_match(const Schedule& schedule,
                                                 chrono::local_seconds from) {
  constexpr chrono::local_days begin(chrono::year(first_year) / 1 / 1);
  constexpr chrono::local_days end(chrono::year(last_year + 1) / 1 / 1);
  for (auto day = std::max(begin, floor<chrono::days>(from)); day < end; day += chrono::days(1)) {
    if (!matches(schedule, date_of(day))) continue;
    const auto time = first_time_of_day(schedule, std::max(from - day, chrono::seconds(0)));
    if (time) return day + *time;
  }
  return std::nullopt;
}

}  // namespace cron
