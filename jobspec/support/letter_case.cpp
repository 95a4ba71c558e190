#include "jobspec/support/letter_case.hpp"

#include <utf8proc.h>

#include "jobspec/support/unicode.hpp"

namespace jobspec {
namespace {

using CaseMapping = utf8proc_int32_t (*)(utf8proc_int32_t);

void append_in_case(std::string& text, char32_t code, CaseMapping mapping) {
  // The library would give ß a capital.
  if (code != U'ß') code = static_cast<char32_t>(mapping(static_cast<utf8proc_int32_t>(code)));
  append_character(text, code);
}

std::string in_case(std::string_view text, CaseMapping mapping) {
  std::string result;
  for_each_character(
      text, [&](char32_t code, std::string_view) { append_in_case(result, code, mapping); });
  return result;
}

bool separates_words(char32_t code) {
  if (code >= 0x80) return is_space(code);
  return code != '_' && !is_letter(code) && !is_digit_or_mark(code);
}

}  // namespace

std::string upper_case(std::string_view text) { return in_case(text, utf8proc_toupper); }

std::string lower_case(std::string_view text) { return in_case(text, utf8proc_tolower); }

std::string title_case(std::string_view text) {
  std::string result;
  bool starts_word = true;
  for_each_character(text, [&](char32_t code, std::string_view) {
    if (starts_word) {
      append_in_case(result, code, utf8proc_totitle);
    } else {
      append_character(result, code);
    }
    starts_word = separates_words(code);
  });
  return result;
}

}  // namespace jobspec
