#include "jobspec/support/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace jobspec {
namespace {

constexpr std::size_t most_diagnostics_shown = 100;
constexpr std::size_t excerpt_reach = 100;  // Bytes shown on each side of the caret.
constexpr std::size_t longest_message = 2000;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

std::size_t character_start(std::string_view text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && continues_character(text[offset])) --offset;
  return std::min(offset, text.size());
}

std::string excerpt_text(std::string_view text) {
  return replace_all(printable(text), "\t", "    ");
}

struct Place {
  std::size_t line_number;
  std::string_view line;
  std::size_t offset_in_line;
};

Place place_of(std::string_view text, std::size_t offset) {
  offset = std::min(offset, text.size());
  if (offset == text.size() && text.ends_with('\n')) --offset;
  const std::string_view before = text.substr(0, offset);
  const std::size_t newline = before.rfind('\n');
  const std::size_t start = newline == std::string_view::npos ? 0 : newline + 1;
  std::size_t end = std::min(text.find('\n', offset), text.size());
  if (end > start && text[end - 1] == '\r') --end;
  const auto lines_before =
      static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
  return {lines_before + 1, text.substr(start, end - start), std::min(offset, end) - start};
}

std::size_t column_of(const Place& place) {
  const std::string_view before = place.line.substr(0, place.offset_in_line);
  const auto continuations = std::count_if(before.begin(), before.end(), continues_character);
  return before.size() - static_cast<std::size_t>(continuations) + 1;
}

std::string line_with_caret(const Place& place, std::size_t length) {
  const auto& [number, line, at] = place;
  const std::size_t first = character_start(line, at - std::min(at, excerpt_reach));
  const std::size_t last = std::max(at, character_start(line, at + excerpt_reach));
  const std::string before =
      (first > 0 ? "..." : "") + excerpt_text(line.substr(first, at - first));
  const std::string after =
      excerpt_text(line.substr(at, last - at)) + (last < line.size() ? "..." : "");
  const std::size_t marked =
      terminal_width(excerpt_text(line.substr(at, std::min(length, last - at))));
  const std::string gutter = fmt::format("{:>5}", number);
  return fmt::format("{} | {}{}\n{} | {}^{}\n", gutter, before, after,
                     std::string(gutter.size(), ' '), std::string(terminal_width(before), ' '),
                     std::string(std::max<std::size_t>(marked, 1) - 1, '~'));
}

std::string shortened(std::string_view message) {
  if (message.size() <= longest_message) return printable(message);
  return printable(message.substr(0, character_start(message, longest_message))) + "...";
}

std::string render_one(const Diagnostic& diagnostic) {
  const std::string cause =
      fmt::format("{}: {}\n", diagnostic.severity == Severity::error ? "error" : "warning",
                  shortened(diagnostic.message));
  const Source* source = diagnostic.span.source.get();
  std::string text;
  if (source == nullptr) {
    text = cause;
  } else if (source->text.empty()) {
    text = fmt::format("{}: {}", printable(source->name), cause);
  } else {
    const Place place = place_of(source->text, diagnostic.span.offset);
    text = fmt::format("{}:{}:{}: {}{}", printable(source->name), place.line_number,
                       column_of(place), cause, line_with_caret(place, diagnostic.span.length));
  }
  if (!diagnostic.hint.empty()) text += fmt::format("      = {}\n", shortened(diagnostic.hint));
  return text;
}

// Files keep the order of their first mention. A loop may make one mistake many times.
std::vector<const Diagnostic*> distinct_in_file_order(const Diagnostics& diagnostics) {
  std::map<const Source*, std::size_t> file_rank;
  std::set<std::tuple<const Source*, std::uint32_t, std::string_view>> seen;
  std::vector<const Diagnostic*> distinct;
  for (const Diagnostic& diagnostic : diagnostics) {
    const Source* source = diagnostic.span.source.get();
    file_rank.try_emplace(source, file_rank.size());
    if (seen.emplace(source, diagnostic.span.offset, diagnostic.message).second) {
      distinct.push_back(&diagnostic);
    }
  }
  const auto position = [&](const Diagnostic* diagnostic) {
    return std::pair(file_rank.at(diagnostic->span.source.get()), diagnostic->span.offset);
  };
  std::stable_sort(distinct.begin(), distinct.end(),
                   [&](const auto* a, const auto* b) { return position(a) < position(b); });
  return distinct;
}

}  // namespace

bool has_errors(const Diagnostics& diagnostics) {
  return std::any_of(diagnostics.begin(), diagnostics.end(), [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::error;
  });
}

std::string render(const Diagnostics& diagnostics) {
  const std::vector<const Diagnostic*> distinct = distinct_in_file_order(diagnostics);
  const std::size_t shown = std::min(distinct.size(), most_diagnostics_shown);
  std::string text;
  for (std::size_t index = 0; index < shown; ++index) text += render_one(*distinct[index]);
  if (shown < distinct.size()) text += fmt::format("... and {} more\n", distinct.size() - shown);
  return text;
}

}  // namespace jobspec
