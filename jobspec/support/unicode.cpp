#include "jobspec/support/unicode.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace jobspec {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

utf8proc_category_t category_of(char32_t code) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(code));
}

// Ordering a run of accents takes quadratic time, so absurd runs are left as they are.
bool needs_normalizing(std::string_view text) {
  constexpr char32_t first_accent = 0x300;
  constexpr std::size_t longest_run = 30;
  bool may_change = false;
  std::size_t run = 0;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    may_change = may_change || code >= first_accent;
    run = code >= first_accent && is_digit_or_mark(code) ? run + 1 : 0;
    if (run > longest_run) return false;
    text.remove_prefix(size);
  }
  return may_change;
}

}  // namespace

Character first_character(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x80) return {first, 1};
  utf8proc_int32_t code = 0;
  const auto size =
      utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (size < 1) return {replacement_character, 1};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(size)};
}

void append_character(std::string& text, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), static_cast<std::size_t>(size));
}

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const auto [code, size] = first_character(text.substr(at));
    if (is_stray_byte(code, size)) return at;
    at += size;
  }
  return std::nullopt;
}

bool is_letter(char32_t code) {
  if (code < 0x80) return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
  const utf8proc_category_t category = category_of(code);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

bool is_digit_or_mark(char32_t code) {
  if (code < 0x80) return code >= '0' && code <= '9';
  const utf8proc_category_t category = category_of(code);
  return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ND;
}

bool is_space(char32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  const utf8proc_category_t category = category_of(code);
  return code == 0x85 || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

std::string_view trim_start(std::string_view text) {
  while (!text.empty() && is_space(first_character(text).code)) {
    text.remove_prefix(first_character(text).size);
  }
  return text;
}

std::string_view trim_end(std::string_view text) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto [code, size] = first_character(text.substr(at));
    at += size;
    if (!is_space(code)) kept = at;
  }
  return text.substr(0, kept);
}

std::string normalized(std::string text) {
  if (!needs_normalizing(text)) return text;
  utf8proc_uint8_t* bytes = nullptr;
  const auto size =
      utf8proc_map(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  if (size < 0) return text;
  return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

std::vector<std::string_view> graphemes(std::string_view text) {
  std::vector<std::string_view> found;
  utf8proc_int32_t state = 0;
  utf8proc_int32_t previous = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size();) {
    const Character character = first_character(text.substr(at));
    const auto code = static_cast<utf8proc_int32_t>(character.code);
    if (at > 0 && utf8proc_grapheme_break_stateful(previous, code, &state)) {
      found.push_back(text.substr(start, at - start));
      start = at;
    }
    previous = code;
    at += character.size;
  }
  if (!text.empty()) found.push_back(text.substr(start));
  return found;
}

std::size_t terminal_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](char32_t code, std::string_view bytes) {
    width += bytes.size() == 1 ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(code));
  });
  return width;
}

std::string_view lookalike_name(char32_t code) {
  if ((code >= 0x2018 && code <= 0x201F) || code == 0xAB || code == 0xBB) return "curly quote";
  if (code == 0xA0 || code == 0x202F || code == 0x2007) return "non-breaking space";
  if ((code >= 0x200B && code <= 0x200F) || code == 0x2060) return "zero-width space";
  if (code == 0xFEFF) return "byte-order mark";
  if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212) return "typographic dash";
  if (code >= 0x80 && is_space(code)) return "typographic space";
  return {};
}

std::string lookalike_hint(std::string_view text, std::size_t offset) {
  offset = std::min(offset, text.size());
  const std::size_t start = text.substr(0, offset).rfind('\n') + 1;
  std::string_view line = text.substr(start, text.find('\n', offset) - start);
  while (!line.empty()) {
    const auto [code, size] = first_character(line);
    if (const std::string_view name = lookalike_name(code); !name.empty()) {
      return fmt::format("this line has a {} (U+{:04X}): retype it in plain ASCII", name,
                         static_cast<unsigned>(code));
    }
    line.remove_prefix(size);
  }
  return {};
}

}  // namespace jobspec
