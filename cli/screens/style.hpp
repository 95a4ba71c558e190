#pragma once

#include <string>

#include "cli/screens/format.hpp"
#include "model/ids.hpp"

namespace cli {

// How a screen spells ids and times.
struct ScreenStyle {
  model::Wall now;
  bool verbose = false;

  [[nodiscard]] std::string id(const std::string& whole) const {
    return verbose ? whole : model::short_id(whole);
  }
  [[nodiscard]] std::string when(model::Wall time) const {
    return verbose ? format_time(time) : format_relative(time, now);
  }
};

}  // namespace cli
