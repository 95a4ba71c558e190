#include "templates/literals.hpp"

#include <charconv>

#include "jobspec/support/letter_case.hpp"
#include "templates/characters.hpp"

namespace templates {
namespace {

template <class Number, class Style>
std::optional<Number> read_whole(std::string_view text, Style style) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, style);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::uint32_t take_code(std::string_view& text, std::size_t digits, int base) {
  const auto code = read_whole<std::uint32_t>(text.substr(0, digits), base);
  if (text.size() < digits || !code || *code > (base == 8 ? 0xffU : 0x10ffffU)) {
    throw Failure("invalid escape sequence");
  }
  text.remove_prefix(digits);
  return *code;
}

// `text` starts after the backslash.
std::string take_escape(std::string_view& text, char quote) {
  if (text.empty()) throw Failure("invalid escape sequence");
  const char letter = text[0];
  if (letter >= '0' && letter <= '7') return {static_cast<char>(take_code(text, 3, 8))};
  text.remove_prefix(1);
  if (letter == quote || letter == '\\') return {letter};
  if (letter == 'x') return {static_cast<char>(take_code(text, 2, 16))};
  if (letter == 'u') return character_text(take_code(text, 4, 16));
  if (letter == 'U') return character_text(take_code(text, 8, 16));
  const std::size_t control = std::string_view("abfnrtv").find(letter);
  if (control == std::string::npos) throw Failure("invalid escape sequence");
  return {"\a\b\f\n\r\t\v"[control]};
}

std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

}  // namespace

std::string unquote(std::string_view literal) {
  const char quote = literal.front();
  std::string_view rest = literal.substr(1, literal.size() - 2);
  std::string text;
  while (!rest.empty()) {
    const char letter = rest.front();
    rest.remove_prefix(1);
    if (letter == '\\' && quote != '`') {
      text += take_escape(rest, quote);
    } else if (letter != '\r' || quote != '`') {
      text += letter;
    }
  }
  return text;
}

std::optional<Integer> read_integer(std::string_view text) {
  std::string digits = jobspec::lower_case(without_plus(text));
  std::erase(digits, '_');
  const std::size_t start = digits.starts_with('-') ? 1 : 0;
  const std::string prefix = digits.substr(start, 2);
  if (prefix.size() < 2 || prefix[0] != '0') return read_whole<Integer>(digits, 10);
  if (prefix == "0x" || prefix == "0b" || prefix == "0o") digits.erase(start, 2);
  return read_whole<Integer>(digits, prefix == "0x" ? 16 : prefix == "0b" ? 2 : 8);
}

std::optional<Integer> read_decimal(std::string_view text) {
  return read_whole<Integer>(without_plus(text), 10);
}

std::optional<double> read_real(std::string_view text) {
  return read_whole<double>(without_plus(text), std::chars_format::general);
}

char32_t take_utf16_escape(std::string_view& text) {
  const std::uint32_t high = take_code(text, 4, 16);
  if (high < 0xd800 || high > 0xdfff) return high;
  if (high > 0xdbff || !text.starts_with("\\u")) throw Failure("incomplete surrogate pair");
  text.remove_prefix(2);
  const std::uint32_t low = take_code(text, 4, 16);
  if (low < 0xdc00 || low > 0xdfff) throw Failure("incomplete surrogate pair");
  return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

}  // namespace templates
