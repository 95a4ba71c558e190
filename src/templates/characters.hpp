#pragma once

#include <string>
#include <string_view>

#include "jobspec/support/unicode.hpp"

// Text as Go sees it: bytes that are mostly UTF-8. A stray byte counts as one character.
namespace templates {

inline constexpr char32_t replacement_character = 0xfffd;

// Calls visit(code, bytes).
template <class Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const jobspec::Character character = jobspec::first_character(text);
    visit(character.code, text.substr(0, character.size));
    text.remove_prefix(character.size);
  }
}

[[nodiscard]] std::string character_text(char32_t code);
[[nodiscard]] std::size_t count_characters(std::string_view text);
[[nodiscard]] std::string_view first_characters(std::string_view text, std::size_t count);
[[nodiscard]] bool is_printable(char32_t code);

[[nodiscard]] std::string upper_case(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string title_case(std::string_view text);

}  // namespace templates
