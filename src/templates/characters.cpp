#include "templates/characters.hpp"

#include <utf8proc.h>

namespace templates {

std::string character_text(char32_t code) {
  const bool is_valid = utf8proc_codepoint_valid(static_cast<utf8proc_int32_t>(code));
  std::string text;
  jobspec::append_character(text, is_valid ? code : jobspec::replacement_character);
  return text;
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  jobspec::for_each_character(text, [&](char32_t, std::string_view) { ++count; });
  return count;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t size = 0;
  for (; count > 0 && size < text.size(); --count) {
    size += jobspec::first_character(text.substr(size)).size;
  }
  return text.substr(0, size);
}

bool is_printable(char32_t code) {
  // Letters, marks, numbers, punctuation and symbols are numbered in one run.
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  return code == ' ' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_SO);
}

}  // namespace templates
