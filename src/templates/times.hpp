#pragma once

#include <string>
#include <string_view>

#include "model/time.hpp"
#include "templates/value.hpp"

namespace templates {

inline constexpr std::string_view rfc3339 = "2006-01-02T15:04:05Z07:00";

// In UTC. The layout is Go's: it shows how to write 15:04:05 on Monday, January 2, 2006.
[[nodiscard]] std::string format_time(model::Wall time, std::string_view layout);

[[nodiscard]] Integer unix_seconds(model::Wall time);

// It prints as Go prints a time, and has Unix and UnixNano.
[[nodiscard]] Value time_value(model::Wall time);

}  // namespace templates
