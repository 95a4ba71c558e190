#include <fmt/core.h>
#include <re2/re2.h>

#include <array>
#include <cctype>
#include <chrono>

#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/support/duration.hpp"

namespace hcl {
namespace {

constexpr std::array<std::string_view, 12> month_names{
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};
constexpr std::array<std::string_view, 7> weekday_names{
    "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

struct Timestamp {
  std::chrono::local_seconds local;
  std::chrono::nanoseconds fraction;
  std::string offset;  // As in "+01:00".

  [[nodiscard]] bool is_utc() const { return offset == "+00:00"; }
};

Timestamp timestamp_argument(const Call& call, std::size_t index) {
  static const RE2 shape(
      R"((\d{4})-(\d\d)-(\d\d)T([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(\.\d+)?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d))");
  call.budget().spend(cost::node * 8);
  const std::string text = call.string(index);
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  int hour = 0;
  int minute = 0;
  int second = 0;
  std::string fraction;
  std::string offset;
  const bool matches =
      RE2::FullMatch(text, shape, &year, &month, &day, &hour, &minute, &second, &fraction, &offset);
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (!matches || !date.ok()) {
    throw ArgumentError(index, quote(text) + " is not a time such as \"2024-03-05T14:07:09Z\"");
  }
  const auto local = std::chrono::local_days(date) + std::chrono::hours(hour) +
                     std::chrono::minutes(minute) + std::chrono::seconds(second);
  return {local, jobspec::parse_duration("0" + fraction + "s").value_or(std::chrono::seconds(0)),
          offset == "Z" || offset == "-00:00" ? "+00:00" : offset};
}

std::string format_zone(const Timestamp& time, std::string_view verb) {
  std::string compact = time.offset.substr(0, 3) + time.offset.substr(4);
  if (verb == "Z") return time.is_utc() ? "Z" : time.offset;
  if (verb == "ZZZ") return time.is_utc() ? "UTC" : compact;
  if (verb == "ZZZZ") return compact;
  if (verb == "ZZZZZ") return time.offset;
  throw ArgumentError(0, quote(verb) + " is not a part of a date: put plain text in 'quotes'");
}

std::string format_date_part(const Timestamp& time, std::string_view verb) {
  const auto midnight = std::chrono::floor<std::chrono::days>(time.local);
  const std::chrono::year_month_day date(midnight);
  const std::chrono::hh_mm_ss clock(time.local - midnight);
  const int year = static_cast<int>(date.year());
  const auto month = static_cast<unsigned>(date.month());
  const auto hour = clock.hours().count();
  const auto digits = [verb](long long number) {
    return fmt::format("{:0{}}", number, verb.size());
  };
  const auto name = [verb](std::string_view full) {
    return std::string(verb.size() == 3 ? full.substr(0, 3) : full);
  };
  if (verb == "YYYY") return digits(year);
  if (verb == "YY") return digits(year % 100);
  if (verb == "M" || verb == "MM") return digits(month);
  if (verb == "MMM" || verb == "MMMM") {
    return name(month_names[month - 1]);
  }
  if (verb == "D" || verb == "DD") return digits(static_cast<unsigned>(date.day()));
  if (verb == "EEE" || verb == "EEEE") {
    return name(weekday_names[std::chrono::weekday(midnight).iso_encoding() - 1]);
  }
  if (verb == "h" || verb == "hh") return digits(hour);
  if (verb == "H" || verb == "HH") return digits((hour + 11) % 12 + 1);
  if (verb == "AA") return hour < 12 ? "AM" : "PM";
  if (verb == "aa") return hour < 12 ? "am" : "pm";
  if (verb == "m" || verb == "mm") return digits(clock.minutes().count());
  if (verb == "s" || verb == "ss") return digits(clock.seconds().count());
  return format_zone(time, verb);
}

std::string format_date(const Timestamp& time, std::string_view format) {
  std::string result;
  bool is_quoted = false;
  for (std::size_t size = 0; !format.empty(); format.remove_prefix(size)) {
    const char first = format.front();
    size = format.starts_with("''") ? 2 : 1;
    if (first == '\'' && size == 1) {
      is_quoted = !is_quoted;
    } else if (is_quoted || std::isalpha(static_cast<unsigned char>(first)) == 0) {
      result += first;
    } else {
      size = std::min(format.find_first_not_of(first), format.size());
      result += format_date_part(time, format.substr(0, size));
    }
  }
  if (is_quoted) throw ArgumentError(0, "a 'quote' is never closed");
  return result;
}

Value call_formatdate(const Call& call) {
  call.budget().spend(call.value(0).size() * cost::item);
  return text_value(format_date(timestamp_argument(call, 1), call.string(0)));
}

Value call_timeadd(const Call& call) {
  Timestamp time = timestamp_argument(call, 0);
  const std::optional<std::chrono::nanoseconds> duration = jobspec::parse_duration(call.string(1));
  if (!duration)
    throw ArgumentError(1, quote(call.string(1)) + " is not a duration such as \"1h30m\"");
  const auto whole = std::chrono::duration_cast<std::chrono::seconds>(*duration);
  const auto carry = std::chrono::floor<std::chrono::seconds>(*duration - whole + time.fraction);
  time.local += whole + carry;
  return Value::string(format_date(time, "YYYY-MM-DD'T'hh:mm:ssZ"));
}

}  // namespace

std::span<const Function> time_functions() {
  static constexpr Function functions[] = {
      {"formatdate", 2, 2, call_formatdate},
      {"timeadd", 2, 2, call_timeadd},
  };
  return functions;
}

}  // namespace hcl
