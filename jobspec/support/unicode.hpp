#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// UTF-8 text, character by character.
namespace jobspec {

inline constexpr char32_t replacement_character = 0xFFFD;

struct Character {
  char32_t code;     // The replacement character for a stray byte.
  std::size_t size;  // In bytes, and never 0.
};

// The text must not be empty.
[[nodiscard]] Character first_character(std::string_view text);

// Calls visit(code, bytes).
template <class Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    visit(code, text.substr(0, size));
    text.remove_prefix(size);
  }
}

// Whether it is a byte that is not UTF-8, as against a replacement character in the text itself.
[[nodiscard]] inline bool is_stray_byte(char32_t code, std::size_t size) {
  return code == replacement_character && size == 1;
}

void append_character(std::string& text, char32_t code);

// The offset of the first byte that is not UTF-8.
[[nodiscard]] std::optional<std::size_t> find_invalid_utf8(std::string_view text);

[[nodiscard]] bool is_letter(char32_t code);
[[nodiscard]] bool is_digit_or_mark(char32_t code);
[[nodiscard]] bool is_space(char32_t code);

// Without Unicode's white space at that end.
[[nodiscard]] std::string_view trim_start(std::string_view text);
[[nodiscard]] std::string_view trim_end(std::string_view text);

// In normal form C: a letter and its accent become one character.
[[nodiscard]] std::string normalized(std::string text);

// What a reader would count as single characters.
[[nodiscard]] std::vector<std::string_view> graphemes(std::string_view text);

// How many columns of a terminal it takes.
[[nodiscard]] std::size_t terminal_width(std::string_view text);

// Names a character that word processors and web pages put in place of a plain one, or gives "".
[[nodiscard]] std::string_view lookalike_name(char32_t code);

// Advice about the first such character on the line that holds `offset`, or "".
[[nodiscard]] std::string lookalike_hint(std::string_view text, std::size_t offset);

}  // namespace jobspec
