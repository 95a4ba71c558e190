#include "cli/reports/text.hpp"

#include <fmt/core.h>

#include "jobspec/support/duration.hpp"
#include "jobspec/support/text.hpp"

namespace cli {
namespace {

constexpr std::string_view sequence_start = "\033[";

std::string_view last_state_of(std::string_view line) {
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line.substr(line.rfind('\r') + 1);
}

// Control sequences that do not set a colour move the cursor or erase, and are left out.
std::string line_as_text(std::string_view line, Colours colours) {
  std::string text;
  bool is_coloured = false;
  for (std::size_t start = 0; (start = line.find(sequence_start)) != std::string_view::npos;) {
    const std::size_t last = line.find_first_not_of("0123456789;:?", start + sequence_start.size());
    if (last == std::string_view::npos || line[last] < '@' || line[last] > '~') break;
    text += jobspec::printable(line.substr(0, start));
    if (line[last] == 'm' && colours == Colours::keep) {
      text += line.substr(start, last + 1 - start);
      is_coloured = true;
    }
    line.remove_prefix(last + 1);
  }
  return text + jobspec::printable(line) + (is_coloured ? "\033[0m" : "");
}

}  // namespace

std::string as_text(std::string_view output, Colours colours) {
  std::vector<std::string> lines = jobspec::split(output, "\n");
  for (std::string& line : lines) line = line_as_text(last_state_of(line), colours);
  return jobspec::join(lines, "\n");
}

std::string last_lines(std::string_view text, std::uint64_t count) {
  std::size_t start = text.size();
  for (; count > 0 && start > 0; --count) start = text.substr(0, start - 1).rfind('\n') + 1;
  return std::string(text.substr(start));
}

std::string as_markup(std::string_view text) {
  std::vector<std::string> lines = jobspec::split(text, "\n");
  for (std::string& line : lines) line = jobspec::printable(line);
  std::string markup = jobspec::join(lines, "\n");
  constexpr std::pair<std::string_view, std::string_view> escapes[] = {
      {"&", "&amp;"},
      {"<", "&lt;"},
      {">", "&gt;"},
      {"\"", "&quot;"},
      // Valid UTF-8, but not allowed in XML.
      {"\uFFFE", "\uFFFD"},
      {"\uFFFF", "\uFFFD"}};
  for (const auto& [from, to] : escapes) markup = jobspec::replace_all(markup, from, to);
  return markup;
}

std::string describe(const model::Event& event) {
  return fmt::format("{}{}{}", model::name_of(event.type), event.message.empty() ? "" : ": ",
                     event.message);
}

std::string format_elapsed(model::Duration duration) {
  using namespace std::chrono_literals;
  if (duration < 1s) return fmt::format("{}ms", std::max<long long>(duration / 1ms, 0));
  if (duration < 1min)
    return fmt::format("{:.1f}s", std::chrono::duration<double>(duration).count());
  return jobspec::format_duration(std::chrono::floor<std::chrono::seconds>(duration));
}

}  // namespace cli
