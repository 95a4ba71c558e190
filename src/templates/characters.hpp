#pragma once

#include <string>
#include <string_view>

#include "jobspec/support/unicode.hpp"

// Text as Go sees it: bytes that are mostly UTF-8. A stray byte counts as one character.
namespace templates {

[[nodiscard]] std::string character_text(char32_t code);
[[nodiscard]] std::size_t count_characters(std::string_view text);
[[nodiscard]] std::string_view first_characters(std::string_view text, std::size_t count);
[[nodiscard]] bool is_printable(char32_t code);

}  // namespace templates
