#include "jobspec/support/encoding.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>

#include "jobspec/support/unicode.hpp"

namespace jobspec {
namespace {

std::string_view base64_digits(Base64Alphabet alphabet) {
  return alphabet == Base64Alphabet::url
             ? "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
             : "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
}

bool is_unreserved_in_url(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
         c == '_' || c == '.' || c == '~';
}

}  // namespace

std::string base64_encode(std::string_view bytes, Base64Alphabet alphabet) {
  const std::string_view digits = base64_digits(alphabet);
  std::string text;
  text.reserve((bytes.size() + 2) / 3 * 4);
  std::uint32_t bits = 0;
  unsigned pending = 0;
  for (const char byte : bytes) {
    bits = (bits << 8U) | static_cast<unsigned char>(byte);
    for (pending += 8; pending >= 6; pending -= 6) text += digits[(bits >> (pending - 6)) & 63U];
  }
  if (pending > 0) text += digits[(bits << (6 - pending)) & 63U];
  while (text.size() % 4 != 0) text += '=';
  return text;
}

std::optional<std::string> base64_decode(std::string_view text, Base64Alphabet alphabet) {
  const std::string_view digits = base64_digits(alphabet);
  std::string bytes;
  std::uint32_t bits = 0;
  unsigned pending = 0;
  std::size_t length = 0;
  std::size_t padding = 0;
  for (const char c : text) {
    if (c == '\r' || c == '\n') continue;
    ++length;
    if (c == '=') {
      ++padding;
      continue;
    }
    const std::size_t digit = digits.find(c);
    if (digit == std::string_view::npos || padding > 0) return std::nullopt;
    bits = (bits << 6U) | static_cast<std::uint32_t>(digit);
    pending += 6;
    if (pending >= 8) {
      pending -= 8;
      bytes += static_cast<char>((bits >> pending) & 255U);
    }
  }
  if (length % 4 != 0 || padding > 2) return std::nullopt;
  return bytes;
}

std::string hex_encode(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  text.reserve(bytes.size() * 2);
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    text += digits[byte >> 4U];
    text += digits[byte & 15U];
  }
  return text;
}

std::optional<std::string> hex_decode(std::string_view text) {
  if (text.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); at += 2) {
    unsigned char byte = 0;
    const char* end = text.data() + at + 2;
    if (std::from_chars(text.data() + at, end, byte, 16).ptr != end) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

void append_json_string(std::string& json, std::string_view text, Markup markup,
                        std::size_t limit) {
  constexpr std::string_view specials = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  json += '"';
  while (!text.empty() && json.size() <= limit) {
    const auto [code, size] = first_character(text);
    const bool is_markup = markup == Markup::escaped && (code == '<' || code == '>' || code == '&');
    const bool breaks_script = code == 0x2028 || code == 0x2029;
    if (const std::size_t index = specials.find(text.front()); index != std::string_view::npos) {
      json += {'\\', letters[index]};
    } else if (code < ' ' || is_markup || breaks_script || is_stray_byte(code, size)) {
      json += fmt::format("\\u{:04x}", std::uint32_t{code});
    } else {
      json += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  json += '"';
}

std::string url_query_escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (is_unreserved_in_url(c)) {
      escaped += c;
    } else if (c == ' ') {
      escaped += '+';
    } else {
      escaped += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return escaped;
}

}  // namespace jobspec
