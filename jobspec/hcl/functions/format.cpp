#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

// One `%…` of a format string.
struct Verb {
  std::string_view flags;
  std::size_t width = 0;
  std::optional<std::size_t> precision;
  std::optional<std::size_t> position;  // From 1.
  char letter = 0;

  [[nodiscard]] bool has(char flag) const { return flags.find(flag) != std::string_view::npos; }
};

bool take_character(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

std::size_t take_count(std::string_view& text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  require_value_size(error == std::errc::result_out_of_range ? any_number : count);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return count;
}

Verb take_verb(std::string_view& text) {
  Verb verb{text.substr(0, text.find_first_not_of("0#-+ "))};
  text.remove_prefix(verb.flags.size());
  verb.width = take_count(text);
  if (take_character(text, '.')) verb.precision = take_count(text);
  if (take_character(text, '[')) {
    verb.position = take_count(text);
    if (!take_character(text, ']')) throw ArgumentError(0, "a position has no closing bracket");
  }
  if (text.empty()) throw ArgumentError(0, "it ends in the middle of a verb: write %% for a %");
  verb.letter = text.front();
  text.remove_prefix(1);
  return verb;
}

std::string padded(const Verb& verb, const std::string& text) {
  if (verb.width == 0) return text;
  const std::size_t length = jobspec::graphemes(text).size();
  const std::string padding(verb.width - std::min(verb.width, length), verb.has('0') ? '0' : ' ');
  return verb.has('-') ? text + padding : padding + text;
}

// Zeros go between the sign and the digits.
std::string padded_number(const Verb& verb, bool is_negative, std::string_view prefix,
                          const std::string& digits) {
  std::string head = verb.has(' ') ? " " : "";
  if (is_negative || verb.has('+')) head = is_negative ? "-" : "+";
  head += prefix;
  const std::size_t missing = verb.width - std::min(verb.width, head.size() + digits.size());
  if (verb.has('-')) return head + digits + std::string(missing, ' ');
  if (verb.has('0')) return head + std::string(missing, '0') + digits;
  return std::string(missing, ' ') + head + digits;
}

std::string format_integer(const Verb& verb, const Value& value) {
  const Number number = to_number(value);
  if (!is_whole(number)) throw_mismatch("a whole number", value);
  const Number magnitude = std::fabs(number);
  std::string digits = format_number(magnitude);
  std::string prefix;
  if (verb.letter != 'd') {
    if (magnitude > largest_exact_integer) throw_mismatch("a number of at most 64 bits", value);
    digits = fmt::format(fmt::runtime(std::string{'{', ':', verb.letter, '}'}),
                         static_cast<unsigned long long>(magnitude));
    if (verb.has('#')) prefix = verb.letter == 'o' ? "0" : std::string{'0', verb.letter};
  }
  const std::size_t least_digits = verb.precision.value_or(0);
  digits.insert(0, least_digits - std::min(least_digits, digits.size()), '0');
  return padded_number(verb, number < 0, prefix, digits);
}

std::string format_real(const Verb& verb, const Value& value) {
  constexpr std::size_t usual_precision = 6;
  constexpr std::size_t most_precision = 400;
  const Number number = to_number(value);
  const std::size_t precision = verb.precision.value_or(usual_precision);
  if (precision > most_precision) throw ValueError("the precision is past the limit of 400");
  std::string digits;
  if ((verb.letter == 'g' || verb.letter == 'G') && !verb.precision) {
    digits = format_compact_number(std::fabs(number));
    if (verb.letter == 'G') std::replace(digits.begin(), digits.end(), 'e', 'E');
  } else {
    digits = fmt::format(fmt::runtime(fmt::format("{{:.{}{}}}", precision, verb.letter)),
                         std::fabs(number));
  }
  return padded_number(verb, number < 0, "", digits);
}

std::string format_text(const Verb& verb, const Value& value) {
  std::string text = to_string(value);
  if (verb.precision) {
    const std::vector<std::string_view> characters = jobspec::graphemes(text);
    if (*verb.precision < characters.size()) {
      text.resize(static_cast<std::size_t>(characters[*verb.precision].data() - text.data()));
    }
  }
  return padded(verb, verb.letter == 'q' ? encode_json(Value::string(text)) : text);
}

std::string format_any(const Verb& verb, const Value& value) {
  if (!verb.has('#') && value.is(Value::Kind::string)) return padded(verb, value.as_string());
  if (!verb.has('#') && value.is(Value::Kind::number)) {
    return padded(verb, format_compact_number(value.as_number()));
  }
  return padded(verb, encode_json(value));
}

std::string format_one(const Verb& verb, const Value& value) {
  switch (verb.letter) {
    case 'v': return format_any(verb, value);
    case 't': return padded(verb, to_boolean(value) ? "true" : "false");
    case 's':
    case 'q': return format_text(verb, value);
    case 'b':
    case 'd':
    case 'o':
    case 'x':
    case 'X': return format_integer(verb, value);
    case 'e':
    case 'E':
    case 'f':
    case 'g':
    case 'G': return format_real(verb, value);
    default: throw ValueError(fmt::format("there is no verb %{}", verb.letter));
  }
}

// The values are numbered from 1, since the first is the format string.
Value format_all(std::string_view format, const Items& values, Budget& budget) {
  budget.spend(format.size() * cost::byte_examined);
  std::string result;
  std::size_t next = 1;
  std::size_t last_used = 0;
  for (std::size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
    result += format.substr(0, percent);
    format.remove_prefix(percent + 1);
    if (take_character(format, '%')) {
      result += '%';
      continue;
    }
    const Verb verb = take_verb(format);
    const std::size_t position = verb.position.value_or(next);
    if (position == 0 || position >= values.size()) {
      throw ValueError(fmt::format("there is no value for %{}", verb.letter));
    }
    const std::size_t byte_price = verb.width > 0 || verb.precision ? cost::item : 1;
    budget.spend(cost::node + verb.width + values[position].size() * byte_price);
    result += format_one(verb, values[position]);
    require_value_size(result.size());
    last_used = std::max(last_used, position);
    next = position + 1;
  }
  if (last_used + 1 < values.size()) throw ArgumentError(last_used + 1, "no verb uses it");
  return text_value(result.append(format));
}

Value call_format(const Call& call) {
  return format_all(call.string(0), call.values(), call.budget());
}

Value call_formatlist(const Call& call) {
  const std::string format = call.string(0);
  std::optional<std::size_t> length;
  for (std::size_t index = 1; index < call.size(); ++index) {
    if (!call.value(index).is_sequence()) continue;
    if (length && *length != call.items(index).size()) {
      throw ArgumentError(index, "the lists must be of one length");
    }
    length = call.items(index).size();
  }
  Items results;
  for (std::size_t row = 0; row < length.value_or(1); ++row) {
    call.budget().spend(call.size() * cost::item);
    Items values;
    for (const Value& value : call.values()) {
      values.push_back(value.is_sequence() ? value.items()[row] : value);
    }
    results.push_back(format_all(format, values, call.budget()));
    call.budget().spend(results.back().size() * cost::byte_examined);
  }
  return Value::list(std::move(results));
}

}  // namespace

std::span<const Function> format_functions() {
  static constexpr Function functions[] = {
      {"format", 1, any_number, call_format},
      {"formatlist", 1, any_number, call_formatlist},
  };
  return functions;
}

}  // namespace hcl
