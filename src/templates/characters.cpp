#include "templates/characters.hpp"

#include <utf8proc.h>

#include <cctype>

namespace templates {
namespace {

template <class Change>
std::string map_characters(std::string_view text, const Change& change) {
  std::string mapped;
  for_each_character(text, [&](char32_t code, std::string_view) {
    jobspec::append_character(mapped, change(static_cast<utf8proc_int32_t>(code)));
  });
  return mapped;
}

}  // namespace

std::string character_text(char32_t code) {
  const bool is_valid = utf8proc_codepoint_valid(static_cast<utf8proc_int32_t>(code));
  std::string text;
  jobspec::append_character(text, is_valid ? code : replacement_character);
  return text;
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for_each_character(text, [&](char32_t, std::string_view) { ++count; });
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

std::string upper_case(std::string_view text) { return map_characters(text, utf8proc_toupper); }

std::string lower_case(std::string_view text) { return map_characters(text, utf8proc_tolower); }

std::string title_case(std::string_view text) {
  bool starts_word = true;
  return map_characters(text, [&](utf8proc_int32_t code) {
    const utf8proc_int32_t result = starts_word ? utf8proc_totitle(code) : code;
    starts_word = code < 0x80 ? std::isalnum(code) == 0 && code != '_' : jobspec::is_space(code);
    return result;
  });
}

}  // namespace templates
