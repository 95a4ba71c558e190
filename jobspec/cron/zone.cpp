#include "jobspec/cron/zone.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <stdexcept>

#include "jobspec/cron/cron.hpp"

namespace cron {
namespace {

bool is_utc(std::string_view name) { return name.empty() || name == "UTC"; }

std::string zone_file(std::string_view name) {
  const char* folder = std::getenv("TZDIR");
  return fmt::format("{}/{}", folder != nullptr ? folder : "/usr/share/zoneinfo", name);
}

}  // namespace

// libc takes an unknown zone for UTC and says nothing, so look for its file.
bool is_time_zone(std::string_view name) {
  if (is_utc(name) || name == "Local") return true;
  if (name.starts_with('/') || name.find_first_of(std::string_view(".\0", 2)) != name.npos) {
    return false;
  }
  std::FILE* file = std::fopen(zone_file(name).c_str(), "rbe");
  if (file == nullptr) return false;
  std::string magic(4, '\0');
  magic.resize(std::fread(magic.data(), 1, magic.size(), file));
  std::fclose(file);
  return magic == "TZif";
}

Zone::Zone(std::string_view name) : is_utc_(is_utc(name)), sets_tz_(!is_utc_ && name != "Local") {
  if (!is_time_zone(name)) {
    throw std::invalid_argument(fmt::format("unknown time zone \"{}\"", name));
  }
  if (sets_tz_) {
    if (const char* former = std::getenv("TZ")) former_tz_ = former;
    setenv("TZ", (":" + zone_file(name)).c_str(), 1);
  }
  if (!is_utc_) tzset();
}

Zone::~Zone() {
  if (!sets_tz_) return;
  if (former_tz_) {
    setenv("TZ", former_tz_->c_str(), 1);
  } else {
    unsetenv("TZ");
  }
  tzset();
}

std::chrono::seconds Zone::offset_at(std::chrono::sys_seconds time) const {
  const std::time_t seconds = time.time_since_epoch().count();
  std::tm local{};
  if (!is_utc_) localtime_r(&seconds, &local);
  return std::chrono::seconds(local.tm_gmtoff);
}

}  // namespace cron
