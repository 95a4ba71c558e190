#pragma once

#include <string>
#include <string_view>

#include "model/event.hpp"

// Making any bytes safe to show, and small pieces of wording that screens and reports share.
namespace cli {

enum class Colours { keep, drop };

// A task's output as lines of valid UTF-8 that cannot steer a terminal. Of a line that overwrites
// itself, as a progress bar does, the last state is kept.
[[nodiscard]] std::string as_text(std::string_view output, Colours colours = Colours::drop);

// An unfinished line at the end counts as one.
[[nodiscard]] std::string last_lines(std::string_view text, std::uint64_t count);

// For XML and HTML, between tags or in quotes. Line ends stay.
[[nodiscard]] std::string as_markup(std::string_view text);

// "Terminated: Exit Code: 0"
[[nodiscard]] std::string describe(const model::Event& event);

// "12ms", "3.4s" or "2m5s".
[[nodiscard]] std::string format_elapsed(model::Duration duration);

}  // namespace cli
