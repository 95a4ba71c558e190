#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jobspec/support/unicode.hpp"

// Looking for one text in another. Unlike find(), these stay quick when both are long.
namespace jobspec {

// Gives npos if it is not there.
[[nodiscard]] std::size_t find_text(std::string_view text, std::string_view part);

// Calls `visit` with each piece, empty ones too. An empty separator splits between characters.
template <class Visit>
void for_each_piece(std::string_view text, std::string_view separator, const Visit& visit) {
  if (separator.empty()) {
    return for_each_character(text, [&](char32_t, std::string_view bytes) { visit(bytes); });
  }
  for (std::size_t end = 0; (end = find_text(text, separator)) != std::string_view::npos;) {
    visit(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  visit(text);
}

// An empty `from` matches around each character. It stops once the result has more than `limit`
// bytes, so that the caller can refuse it.
[[nodiscard]] std::string replace_within(std::string_view text, std::string_view from,
                                         std::string_view to, std::size_t limit);

// Without any of the characters of `unwanted` at either end.
[[nodiscard]] std::string_view trim_characters(std::string_view text, std::string_view unwanted);

}  // namespace jobspec
