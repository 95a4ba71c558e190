#include "cli/screens/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace cli {
namespace {

using std::chrono::seconds;

std::string lay_out(std::vector<Row> rows, std::string_view gap) {
  std::vector<std::size_t> widths;
  for (Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = jobspec::printable(row[column]);
      widths[column] = std::max(widths[column], jobspec::terminal_width(row[column]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += row[column];
      if (column + 1 == row.size()) break;
      text.append(widths[column] - jobspec::terminal_width(row[column]), ' ');
      text += gap;
    }
    text += '\n';
  }
  return text;
}

std::time_t whole_seconds(model::Wall time) {
  return std::chrono::floor<seconds>(time.time_since_epoch()).count();
}

std::string date_and_time(const std::tm& parts) {
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", parts.tm_year + 1900, parts.tm_mon + 1,
                     parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
}

}  // namespace

std::string format_table(const std::vector<Row>& rows) { return lay_out(rows, "  "); }

std::string format_pairs(const Pairs& pairs, std::string_view between) {
  std::vector<Row> rows;
  rows.reserve(pairs.size());
  for (const auto& [key, value] : pairs) rows.push_back({key, value.empty() ? "<none>" : value});
  return lay_out(std::move(rows), between);
}

std::string format_section(std::string_view title, const std::vector<Row>& rows) {
  if (rows.size() < 2) return "";
  return fmt::format("\n{}\n{}", jobspec::printable(title), format_table(rows));
}

void drop_column(std::vector<Row>& rows, std::string_view heading) {
  const auto column = std::ranges::find(rows.front(), heading) - rows.front().begin();
  for (Row& row : rows) row.erase(row.begin() + column);
}

std::vector<std::string> wrap_words(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (std::string& word : jobspec::split(text, " ")) {
    if (lines.empty() || lines.back().size() + 1 + word.size() > width) {
      lines.push_back(std::move(word));
    } else {
      lines.back() += ' ' + word;
    }
  }
  return lines;
}

std::string format_time(model::Wall time) {
  const std::time_t whole = whole_seconds(time);
  std::tm parts{};
  localtime_r(&whole, &parts);
  if (parts.tm_gmtoff == 0) return date_and_time(parts) + 'Z';
  const long minutes = std::abs(parts.tm_gmtoff) / 60;
  return fmt::format("{}{}{:02}:{:02}", date_and_time(parts), parts.tm_gmtoff < 0 ? '-' : '+',
                     minutes / 60, minutes % 60);
}

std::string format_time(const std::optional<model::Wall>& time) {
  return time ? format_time(*time) : "N/A";
}

std::string format_exact_time(model::Wall time) {
  const std::time_t whole = whole_seconds(time);
  std::tm parts{};
  gmtime_r(&whole, &parts);
  std::string fraction = fmt::format(".{:09}", (time.time_since_epoch() - seconds(whole)).count());
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return date_and_time(parts) + fraction + 'Z';
}

std::string format_relative(model::Wall time, model::Wall now) {
  struct Unit {
    std::string_view suffix;
    std::int64_t seconds;
  };
  constexpr std::int64_t day = 86'400;
  constexpr Unit units[] = {{"y", 365 * day}, {"mo", 30 * day}, {"d", day},
                            {"h", 3600},      {"m", 60},        {"s", 1}};
  std::int64_t left = std::abs(whole_seconds(now) - whole_seconds(time));
  std::string text;
  int shown = 0;
  for (const Unit& unit : units) {
    if (left < unit.seconds || shown++ >= 2) continue;
    text += fmt::format("{}{}", left / unit.seconds, unit.suffix);
    left %= unit.seconds;
  }
  return (text.empty() ? "0s" : text) + (time > now ? " from now" : " ago");
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array<std::string_view, 6> units = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; size >= 1024; size /= 1024) ++unit;
  return fmt::format("{:.{}f} {}", size, size < 9.95 ? 1 : 0, units.at(unit));
}

std::string format_bool(bool value) { return value ? "true" : "false"; }

std::string format_count(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace cli
