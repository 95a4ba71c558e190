#include "jobspec/cron/cron.hpp"

#include <algorithm>

#include "jobspec/cron/schedule.hpp"
#include "jobspec/cron/zone.hpp"

namespace cron {
namespace {

using std::chrono::sys_seconds;

// No zone changes its offset and changes it back within this time, nor by more than it.
constexpr std::chrono::hours stride(24);

// The first second in (from, to] with another offset than `from` has.
std::optional<sys_seconds> offset_change(const Zone& zone, sys_seconds from, sys_seconds to) {
  const auto offset = zone.offset_at(from);
  sys_seconds same = from;
  sys_seconds changed = from;
  while (zone.offset_at(changed) == offset) {
    if (changed == to) return std::nullopt;
    same = changed;
    changed = std::min(changed + stride, to);
  }
  while (changed - same > std::chrono::seconds(1)) {
    const sys_seconds middle = same + (changed - same) / 2;
    (zone.offset_at(middle) == offset ? same : changed) = middle;
  }
  return changed;
}

// Clocks run evenly between two changes of offset, so search one such stretch at a time.
std::optional<sys_seconds> first_launch(const Schedule& schedule, const Zone& zone,
                                        sys_seconds from) {
  for (;;) {
    const std::chrono::local_seconds reading(from.time_since_epoch() + zone.offset_at(from));
    const auto match = first_match(schedule, reading);
    // With no match ahead, clocks that are soon put back may still bring one.
    const sys_seconds horizon = match ? from + (*match - reading) : from + stride;
    const auto change = offset_change(zone, from, horizon);
    if (!change) return match ? std::optional(horizon) : std::nullopt;
    from = *change;
  }
}

}  // namespace

bool never_fires(std::string_view expression, std::chrono::system_clock::time_point now) {
  const std::chrono::local_seconds earliest_reading(
      floor<std::chrono::seconds>(now - stride).time_since_epoch());
  return !first_match(parse_schedule(expression), earliest_reading);
}

std::optional<std::chrono::system_clock::time_point> next_launch(
    std::span<const std::string> crons, std::string_view time_zone,
    std::chrono::system_clock::time_point after) {
  const Zone zone(time_zone);
  const sys_seconds from = floor<std::chrono::seconds>(after) + std::chrono::seconds(1);
  std::optional<std::chrono::system_clock::time_point> earliest;
  for (const std::string& expression : crons) {
    const auto launch = first_launch(parse_schedule(expression), zone, from);
    if (launch && (!earliest || *launch < *earliest)) earliest = *launch;
  }
  return earliest;
}

}  // namespace cron
