#include "templates/times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

namespace templates {
namespace {

struct LayoutPart {
  std::string_view example;
  const char* strftime;
};

// A part comes before any other that it begins with.
constexpr LayoutPart layout_parts[] = {
    {"January", "%B"}, {"Jan", "%b"},      {"Monday", "%A"},     {"Mon", "%a"},    {"MST", "UTC"},
    {"2006", "%Y"},    {"002", "%j"},      {"01", "%m"},         {"02", "%d"},     {"03", "%I"},
    {"04", "%M"},      {"05", "%S"},       {"06", "%y"},         {"_2006", "_%Y"}, {"_2", "%e"},
    {"15", "%H"},      {"1", "%-m"},       {"2", "%-d"},         {"3", "%-I"},     {"4", "%-M"},
    {"5", "%-S"},      {"PM", "%p"},       {"pm", "%P"},         {"Z07:00", "Z"},  {"Z0700", "Z"},
    {"Z07", "Z"},      {"-0700", "+0000"}, {"-07:00", "+00:00"}, {"-07", "+00"},
};

// The size of a leading ".000" or ".999", or 0.
std::size_t fraction_size(std::string_view layout) {
  if (!layout.starts_with(".0") && !layout.starts_with(".9")) return 0;
  const std::size_t size = std::min(layout.find_first_not_of(layout[1], 1), layout.size());
  return layout.substr(size, 1).find_first_of("0123456789") == 0 ? 0 : size;
}

std::string fraction_of(model::Wall time, std::string_view example) {
  const auto nanoseconds = (time - std::chrono::floor<std::chrono::seconds>(time)).count();
  const std::string digits = fmt::format(".{:09}", nanoseconds).substr(0, example.size());
  return example[1] == '9' ? digits.substr(0, digits.find_last_not_of(".0") + 1) : digits;
}

}  // namespace

Integer unix_seconds(model::Wall time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}

std::string format_time(model::Wall time, std::string_view layout) {
  const std::time_t seconds = unix_seconds(time);
  std::tm calendar{};
  gmtime_r(&seconds, &calendar);
  std::string text;
  while (!layout.empty()) {
    const auto* part = std::ranges::find_if(
        layout_parts, [&](const LayoutPart& each) { return layout.starts_with(each.example); });
    std::size_t used = fraction_size(layout);
    if (used > 0) {
      text += fraction_of(time, layout.substr(0, used));
    } else if (part != std::end(layout_parts)) {
      std::array<char, 32> buffer{};
      text.append(buffer.data(),
                  std::strftime(buffer.data(), buffer.size(), part->strftime, &calendar));
      used = part->example.size();
    } else {
      text += layout.front();
      used = 1;
    }
    layout.remove_prefix(used);
  }
  return text;
}

Value time_value(model::Wall time) {
  return Object{.struct_name = "Time",
                .methods = {{"Unix", unix_seconds(time)},
                            {"UnixNano", Integer{time.time_since_epoch().count()}}},
                .text = format_time(time, "2006-01-02 15:04:05.999999999 -0700 MST")};
}

}  // namespace templates
