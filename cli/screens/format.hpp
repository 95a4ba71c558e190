#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/time.hpp"

// The pieces of a screen, laid out as Nomad lays them out.
namespace cli {

using Row = std::vector<std::string>;
using Pairs = std::vector<std::pair<std::string, std::string>>;

// These two make every cell safe for a terminal, and end each line with \n.
// Columns are two spaces apart. The last is not padded, so an empty one leaves the gap behind.
[[nodiscard]] std::string format_table(const std::vector<Row>& rows);
// "Key   = value", with <none> for an empty value.
[[nodiscard]] std::string format_pairs(const Pairs& pairs, std::string_view between = " = ");
// A blank line, the title and the table; or nothing, if the table has no more than its headings.
[[nodiscard]] std::string format_section(std::string_view title, const std::vector<Row>& rows);
void drop_column(std::vector<Row>& rows, std::string_view heading);

// Breaks at spaces, into lines of at most `width` bytes where the words allow it.
[[nodiscard]] std::vector<std::string> wrap_words(std::string_view text, std::size_t width);

// 2021-01-18T11:47:41Z, in the local time zone.
[[nodiscard]] std::string format_time(model::Wall time);
// The same, or N/A.
[[nodiscard]] std::string format_time(const std::optional<model::Wall>& time);
// In UTC and to the nanosecond, for JSON.
[[nodiscard]] std::string format_exact_time(model::Wall time);
// "20m19s ago" or "14s from now": the two largest units.
[[nodiscard]] std::string format_relative(model::Wall time, model::Wall now);

// "0 B", "4.0 KiB" or "156 KiB".
[[nodiscard]] std::string format_bytes(std::uint64_t bytes);
[[nodiscard]] std::string format_bool(bool value);
// "1 job" or "2 jobs".
[[nodiscard]] std::string format_count(std::size_t count, std::string_view noun);

}  // namespace cli
