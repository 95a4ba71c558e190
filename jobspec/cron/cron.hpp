#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Cron expressions in Nomad's dialect: five fields, then a year, then seconds in front.
namespace cron {

// What is wrong with the expression, such as `hour "25" is not between 0 and 23`, or nothing.
[[nodiscard]] std::optional<std::string> why_invalid(std::string_view expression);

// Whether no time zone has a launch left for this valid expression after `now`.
[[nodiscard]] bool never_fires(std::string_view expression,
                               std::chrono::system_clock::time_point now);

// "UTC", "Local", or a name in this host's zone database, such as "Europe/Berlin".
[[nodiscard]] bool is_time_zone(std::string_view name);

// The first whole second past `after` at which the zone's clocks match any of `crons`, or nothing
// if they never do. So a time that daylight saving skips is skipped, and one that it repeats
// matches twice. Throws std::invalid_argument for a bad expression or zone.
//
// For a named zone other than UTC this sets TZ for a moment, as libc offers no other way to ask.
[[nodiscard]] std::optional<std::chrono::system_clock::time_point> next_launch(
    std::span<const std::string> crons, std::string_view time_zone,
    std::chrono::system_clock::time_point after);

}  // namespace cron
