#include "templates/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "jobspec/support/encoding.hpp"
#include "jobspec/support/letter_case.hpp"
#include "jobspec/support/unicode.hpp"
#include "templates/characters.hpp"

namespace templates {
namespace {

constexpr int max_width = 1'000'000;

// One % directive.
struct Directive {
  char verb = 'v';
  std::string flags;
  std::size_t width = 0;
  std::optional<int> precision;

  [[nodiscard]] bool has(char flag) const { return flags.find(flag) != std::string::npos; }
  [[nodiscard]] bool is(std::string_view verbs) const {
    return verbs.find(verb) != std::string::npos;
  }
};

std::string padded(const Directive& how, const std::string& sign, const std::string& body) {
  const std::size_t size = how.width == 0 ? 0 : sign.size() + count_characters(body);
  const std::size_t gap = how.width - std::min(how.width, size);
  if (how.has('-')) return sign + body + std::string(gap, ' ');
  return how.has('0') ? sign + std::string(gap, '0') + body : std::string(gap, ' ') + sign + body;
}

std::string sign_of(const Directive& how, bool is_negative) {
  if (is_negative) return "-";
  if (how.has('+') && how.verb != 'v') return "+";
  return how.has(' ') ? " " : "";
}

std::string escaped_character(char32_t code, char quote) {
  constexpr std::string_view controls = "\a\b\f\n\r\t\v";
  const auto number = static_cast<std::uint32_t>(code);
  if (code < 0x80) {
    const char letter = static_cast<char>(code);
    if (letter == quote || letter == '\\') return {'\\', letter};
    if (const auto at = controls.find(letter); at != std::string::npos)
      return {'\\', "abfnrtv"[at]};
  }
  if (is_printable(code)) return character_text(code);
  if (code < 0x80) return fmt::format("\\x{:02x}", number);
  return code <= 0xffff ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
}

std::optional<std::string> format_integer(const Directive& how, Integer number) {
  const auto code = static_cast<char32_t>(number >= 0 && number <= 0x10ffff ? number : 0xfffd);
  if (how.verb == 'c') return padded(how, "", character_text(code));
  if (how.verb == 'q') return padded(how, "", "'" + escaped_character(code, '\'') + "'");
  if (how.verb == 'U') return padded(how, "", fmt::format("U+{:04X}", number));
  if (!how.is("vdboOxX")) return std::nullopt;

  const int base = how.is("xX") ? 16 : how.is("oO") ? 8 : how.is("b") ? 2 : 10;
  const auto bits = static_cast<std::uint64_t>(number);
  std::array<char, 64> buffer{};
  std::string digits(
      buffer.data(),
      std::to_chars(buffer.begin(), buffer.end(), number < 0 ? -bits : bits, base).ptr);
  const std::string sign = sign_of(how, number < 0);
  const bool fills = how.has('0') && !how.has('-') && how.width > sign.size();
  const std::size_t least = how.precision ? *how.precision : fills ? how.width - sign.size() : 0;
  digits.insert(0, least - std::min(least, digits.size()), '0');
  if (how.verb == 'O') digits.insert(0, "0o");
  if (how.has('#') && how.is("bxX")) digits.insert(0, {'0', how.verb});
  if (how.has('#') && how.is("o")) digits.insert(0, "0");
  Directive spaces = how;
  std::erase(spaces.flags, '0');
  return padded(spaces, sign, how.verb == 'X' ? jobspec::upper_case(digits) : digits);
}

std::optional<std::string> format_real(const Directive& how, double number) {
  if (!how.is("veEfFgG")) return std::nullopt;
  if (std::isnan(number)) return padded(how, "", "NaN");
  if (std::isinf(number)) return padded(how, number < 0 ? "-" : "+", "Inf");
  const double size = std::abs(number);
  std::string digits;
  if (how.is("eE")) {
    digits = fmt::format("{:.{}e}", size, how.precision.value_or(6));
  } else if (how.is("fF")) {
    digits = fmt::format("{:.{}f}", size, how.precision.value_or(6));
  } else {
    digits = how.precision ? fmt::format("{:.{}g}", size, *how.precision) : shortest(size, -4, 5);
  }
  return padded(how, sign_of(how, std::signbit(number)),
                how.is("EG") ? jobspec::upper_case(digits) : digits);
}

std::optional<std::string> format_text(const Directive& how, std::string_view text) {
  if (how.is("xX")) {
    const std::string hex = jobspec::hex_encode(text.substr(0, how.precision.value_or(max_bytes)));
    return padded(how, "", how.verb == 'X' ? jobspec::upper_case(hex) : hex);
  }
  if (!how.is("vsq")) return std::nullopt;
  if (how.precision) text = first_characters(text, *how.precision);
  const bool quotes = how.verb == 'q' || (how.verb == 'v' && how.has('#'));
  return padded(how, "", quotes ? go_quoted(text) : std::string(text));
}

std::string format_value(const Directive& how, const Value& value);

std::string format_list(const Directive& how, const List& items) {
  std::string text = "[";
  for (const Value& item : items) {
    if (&item != items.data()) text += ' ';
    text += format_value(how, item);
    check_bytes(text.size());
  }
  return text + "]";
}

std::string format_object(const Directive& how, const Object& object) {
  const bool is_map = object.struct_name.empty();
  std::string text = is_map ? "map[" : "{";
  for (const auto& entry : object.entries) {
    if (&entry != object.entries.data()) text += ' ';
    if (is_map) text += format_value(how, entry.first) + ":";
    if (!is_map && how.has('+')) text += entry.first + ":";
    text += format_value(how, entry.second);
    check_bytes(text.size());
  }
  return text + (is_map ? "]" : "}");
}

// Nothing if the verb does not suit the value.
std::optional<std::string> try_format(const Directive& how, const Value& value) {
  if (how.verb == 'T') return padded(how, "", std::string(value.type_name()));
  if (value.is_text()) return format_text(how, value.text());
  if (value.is(Value::Kind::integer)) return format_integer(how, value.integer());
  if (value.is(Value::Kind::real)) return format_real(how, value.real());
  if (value.is(Value::Kind::list)) return format_list(how, value.list());
  if (value.is(Value::Kind::object)) return format_object(how, value.object());
  if (value.is(Value::Kind::nil) && how.is("v")) return padded(how, "", "<nil>");
  if (value.is(Value::Kind::nil) || !how.is("vt")) return std::nullopt;
  return padded(how, "", value.boolean() ? "true" : "false");
}

std::string typed(const Value& value) {
  if (value.is(Value::Kind::nil)) return "<nil>";
  return fmt::format("{}={}", value.type_name(), printed(value));
}

std::string format_value(const Directive& how, const Value& value) {
  if (auto text = try_format(how, value)) return std::move(*text);
  return fmt::format("%!{}({})", how.verb, typed(value));
}

// As in Go, a mistake in the format shows in the result and is no failure.
class Formatter {
 public:
  Formatter(std::string_view format, std::span<const Value> values)
      : rest_(format), values_(values) {}

  std::string run() {
    while (!rest_.empty()) {
      const std::size_t plain = std::min(rest_.find('%'), rest_.size());
      out_ += rest_.substr(0, plain);
      rest_.remove_prefix(plain);
      if (skip('%')) apply(read_directive());
      check_bytes(out_.size());
    }
    if (!is_reordered_ && next_ < values_.size()) report_extras();
    return std::move(out_);
  }

 private:
  bool skip(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::optional<int> read_digits() {
    if (rest_.empty() || std::isdigit(static_cast<unsigned char>(rest_[0])) == 0) return {};
    int number = max_width;
    const char* end = std::from_chars(rest_.begin(), rest_.end(), number).ptr;
    rest_.remove_prefix(end - rest_.data());
    return std::min(number, max_width);
  }

  void read_index() {
    if (!skip('[')) return;
    is_reordered_ = true;
    const auto index = static_cast<std::size_t>(read_digits().value_or(0));
    has_bad_index_ = !skip(']') || index < 1 || index > values_.size();
    if (!has_bad_index_) next_ = index - 1;
  }

  std::optional<int> read_amount(std::string_view complaint) {
    read_index();
    if (!skip('*')) return read_digits();
    const Value amount = next_ < values_.size() ? values_[next_++] : Value();
    if (amount.is(Value::Kind::integer) && std::abs(amount.real()) <= max_width) {
      return static_cast<int>(amount.integer());
    }
    out_ += complaint;
    return std::nullopt;
  }

  Directive read_directive() {
    Directive how;
    has_bad_index_ = false;
    const std::size_t flags = std::min(rest_.find_first_not_of("+-# 0"), rest_.size());
    how.flags = rest_.substr(0, flags);
    rest_.remove_prefix(flags);
    const int width = read_amount("%!(BADWIDTH)").value_or(0);
    if (width < 0) how.flags += '-';
    how.width = std::abs(width);
    if (skip('.')) how.precision = std::max(0, read_amount("%!(BADPREC)").value_or(0));
    read_index();
    how.verb = rest_.empty() ? '\0' : rest_[0];
    skip(how.verb);
    return how;
  }

  void apply(const Directive& how) {
    if (how.verb == '\0') {
      out_ += "%!(NOVERB)";
    } else if (how.verb == '%') {
      out_ += '%';
    } else if (has_bad_index_ || next_ >= values_.size()) {
      out_ += fmt::format("%!{}({})", how.verb, has_bad_index_ ? "BADINDEX" : "MISSING");
    } else {
      out_ += format_value(how, values_[next_++]);
    }
  }

  void report_extras() {
    out_ += "%!(EXTRA " + typed(values_[next_]);
    for (const Value& value : values_.subspan(next_ + 1)) out_ += ", " + typed(value);
    out_ += ')';
  }

  std::string_view rest_;
  std::span<const Value> values_;
  std::size_t next_ = 0;
  bool is_reordered_ = false;
  bool has_bad_index_ = false;
  std::string out_;
};

}  // namespace

std::string printed(const Value& value) { return format_value({}, value); }

std::string printed_together(std::span<const Value> values) {
  std::string text;
  bool follows_string = true;
  for (const Value& value : values) {
    const bool is_string = value.is(Value::Kind::string);
    if (!follows_string && !is_string) text += ' ';
    text += printed(value);
    follows_string = is_string;
  }
  return text;
}

std::string formatted(std::string_view format, std::span<const Value> values) {
  return Formatter(format, values).run();
}

std::string go_quoted(std::string_view text) {
  std::string quoted = "\"";
  jobspec::for_each_character(text, [&](char32_t code, std::string_view bytes) {
    const bool is_stray = jobspec::is_stray_byte(code, bytes.size());
    quoted += is_stray ? "\\x" + jobspec::hex_encode(bytes) : escaped_character(code, '"');
  });
  return quoted + '"';
}

std::string shortest(double number, int lowest_exponent, int highest_exponent) {
  std::array<char, 400> buffer{};
  const auto write = [&](std::chars_format style) {
    return std::string(buffer.data(),
                       std::to_chars(buffer.begin(), buffer.end(), number, style).ptr);
  };
  std::string scientific = write(std::chars_format::scientific);
  if (!std::isfinite(number)) return scientific;
  const int exponent = std::stoi(scientific.substr(scientific.find('e') + 1));
  if (exponent < lowest_exponent || exponent > highest_exponent) return scientific;
  return write(std::chars_format::fixed);
}

}  // namespace templates
