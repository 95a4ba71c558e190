#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace cron {

// A time zone, read by libc. While one lives, TZ may name it, so keep it briefly.
class Zone {
 public:
  // Throws std::invalid_argument for an unknown name.
  explicit Zone(std::string_view name);
  Zone(const Zone&) = delete;
  Zone& operator=(const Zone&) = delete;
  ~Zone();

  // How far its clocks are ahead of UTC.
  [[nodiscard]] std::chrono::seconds offset_at(std::chrono::sys_seconds time) const;

 private:
  bool is_utc_;
  bool sets_tz_;
  std::optional<std::string> former_tz_;
};

}  // namespace cron
