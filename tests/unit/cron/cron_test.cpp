#include "jobspec/cron/cron.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <ctime>
#include <vector>

namespace {

using Clock = std::chrono::system_clock;
constexpr const char* layout = "%Y-%m-%d %H:%M:%S";
constexpr const char* a_friday = "2026-12-25 12:22:50";

// Both times are in UTC.
std::string next_of(const std::vector<std::string>& crons, const char* after, const char* zone) {
  std::tm parts{};
  strptime(after, layout, &parts);
  const auto launch = cron::next_launch(crons, zone, Clock::from_time_t(timegm(&parts)));
  if (!launch) return "never";
  const std::time_t seconds = Clock::to_time_t(*launch);
  std::string text(32, '\0');
  text.resize(std::strftime(text.data(), text.size(), layout, gmtime_r(&seconds, &parts)));
  return text;
}

std::string next(const char* cron, const char* after = a_friday, const char* zone = "UTC") {
  return next_of({cron}, after, zone);
}

}  // namespace

TEST_CASE("a sixth field is the year, and a seventh puts seconds first") {
  CHECK(next("* * * * *") == "2026-12-25 12:23:00");
  CHECK(next("5 4 3 2 * 2030") == "2030-02-03 04:05:00");
  CHECK(next("5 4 3 * * *") == "2027-01-03 04:05:00");
  CHECK(next("*/5 * * * * * *") == "2026-12-25 12:22:55");
  CHECK(next(" @daily ") == "2026-12-26 00:00:00");
  CHECK(next("@weekly") == "2026-12-27 00:00:00");
}

TEST_CASE("lists, ranges, steps and names") {
  CHECK(next("5/20 3 * * *", "2026-12-26 03:05:00") == "2026-12-26 03:25:00");
  CHECK(next("0 1-9/4,11 * * *", "2026-12-26 09:00:00") == "2026-12-26 11:00:00");
  CHECK(next("0 0 ? * FRIDAY") == "2027-01-01 00:00:00");
  CHECK(next("0 0 * mar-may tue") == "2027-03-02 00:00:00");
  CHECK(next("0 0 * * 7") == "2026-12-27 00:00:00");
  CHECK(next("0 0 * * sat-sun", "2026-12-26 00:00:00") == "2026-12-27 00:00:00");
}

TEST_CASE("a day matches by its number or by its weekday") {
  CHECK(next("0 0 */2 * 1") == "2026-12-27 00:00:00");
  CHECK(next("0 0 */2 * 1", "2026-12-27 00:00:00") == "2026-12-28 00:00:00");
}

TEST_CASE("last, nearest and nth days") {
  CHECK(next("0 0 L 2 * 2028") == "2028-02-29 00:00:00");
  CHECK(next("0 0 LW 2 *") == "2027-02-26 00:00:00");
  CHECK(next("0 0 1W 5 *") == "2027-05-03 00:00:00");
  CHECK(next("0 0 16W 1 *") == "2027-01-15 00:00:00");
  CHECK(next("0 0 * * 5L") == "2027-01-29 00:00:00");
  CHECK(next("0 0 * * mon#5") == "2027-03-29 00:00:00");
}

TEST_CASE("the earliest of several expressions counts, and there may be none") {
  CHECK(next_of({"@yearly", "0 0 30 2 *", "@hourly"}, a_friday, "UTC") == "2026-12-25 13:00:00");
  CHECK(next("0 0 30 2 *") == "never");
  CHECK(next("0 0 1 1 * 2020") == "never");
}

TEST_CASE("daylight saving skips one launch and repeats another") {
  const char* zone = "America/New_York";
  CHECK(next("30 2 * * *", "2027-03-13 07:30:00", zone) == "2027-03-15 06:30:00");
  CHECK(next("0 3 * * *", "2027-03-13 08:00:00", zone) == "2027-03-14 07:00:00");
  CHECK(next("30 1 * * *", "2027-11-06 05:30:00", zone) == "2027-11-07 05:30:00");
  CHECK(next("30 1 * * *", "2027-11-07 05:30:00", zone) == "2027-11-07 06:30:00");
  CHECK(next("30 1 * * *", "2027-11-07 06:30:00", zone) == "2027-11-08 06:30:00");
  CHECK(next("30 1 7 11 * 2027", "2027-11-07 05:30:00", zone) == "2027-11-07 06:30:00");
  CHECK(next("0 12 1 7 * 2045", a_friday, zone) == "2045-07-01 16:00:00");
}

TEST_CASE("asking about a zone leaves the process in its own") {
  setenv("TZ", "Asia/Tokyo", 1);
  CHECK(next("0 9 * * *", a_friday, "Asia/Kolkata") == "2026-12-26 03:30:00");
  CHECK(next("0 9 * * *", a_friday, "Local") == "2026-12-26 00:00:00");
  unsetenv("TZ");
}

TEST_CASE("only names in the zone database are zones") {
  CHECK(cron::is_time_zone("Europe/Berlin"));
  for (const char* name : {"Europe", "Mars/Olympus", "../zoneinfo/UTC", "/UTC", "leapseconds"}) {
    CHECK_FALSE(cron::is_time_zone(name));
  }
  CHECK_THROWS_WITH(next("@daily", a_friday, "Mars"), "unknown time zone \"Mars\"");
}

TEST_CASE("a bad expression has a cause") {
  CHECK(cron::why_invalid("0 0 * * *") == std::nullopt);
  CHECK(cron::why_invalid("0 25 * * *") == "hour \"25\" is not between 0 and 23");
  CHECK(cron::why_invalid("*/0 * * * *") == "step \"0\" is not between 1 and 59");
  for (const char* bad : {"", "every day", "@reboot", "0 22-2 * * *", "0 0 L-2 * *", "0 0 * * L",
                          "0 0 * * 1#6", "0 0 1 1 * 2100", "1,,2 * * * *", "* * * * * * * *"}) {
    CHECK_MESSAGE(cron::why_invalid(bad).has_value(), std::string(bad));
  }
}
