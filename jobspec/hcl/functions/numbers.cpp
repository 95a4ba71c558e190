#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "jobspec/hcl/functions/function.hpp"

namespace hcl {
namespace {

Value call_abs(const Call& call) { return Value::number(std::fabs(call.number(0))); }
Value call_ceil(const Call& call) { return Value::number(std::ceil(call.number(0))); }
Value call_floor(const Call& call) { return Value::number(std::floor(call.number(0))); }

Value call_signum(const Call& call) {
  const long long number = call.integer(0);
  return Value::number(static_cast<Number>(std::clamp(number, -1LL, 1LL)));
}

// As Nomad's, these two work in doubles.
Value call_log(const Call& call) {
  const double top = std::log(static_cast<double>(call.number(0)));
  const double bottom = std::log(static_cast<double>(call.number(1)));
  if (bottom == 0) throw ArgumentError(1, "the base cannot be 1");
  return Value::number(from_double(top / bottom));
}

Value call_pow(const Call& call) {
  const double power =
      std::pow(static_cast<double>(call.number(0)), static_cast<double>(call.number(1)));
  return Value::number(is_whole(power) ? power : from_double(power));
}

Value call_max(const Call& call) {
  Number best = call.number(0);
  for (std::size_t index = 1; index < call.size(); ++index)
    best = std::max(best, call.number(index));
  return Value::number(best);
}

Value call_min(const Call& call) {
  Number best = call.number(0);
  for (std::size_t index = 1; index < call.size(); ++index)
    best = std::min(best, call.number(index));
  return Value::number(best);
}

Value call_parseint(const Call& call) {
  constexpr std::string_view alphabet =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  constexpr std::size_t caseless_digits = 36;
  if (!call.value(0).is(Value::Kind::string)) throw_mismatch("a string to parse", call.value(0));
  const std::string& text = call.value(0).as_string();
  const std::size_t base = call.count(1);
  if (base < 2 || base > alphabet.size()) throw ArgumentError(1, "the base must be from 2 to 62");

  const std::string_view digits = std::string_view(text).substr(text.find_first_of("+-") == 0);
  if (digits.empty()) throw ArgumentError(0, "there are no digits");
  Number number = 0;
  for (const char c : digits) {
    std::size_t digit = alphabet.find(c);
    if (base <= caseless_digits && digit >= caseless_digits)
      digit -= alphabet.size() - caseless_digits;
    if (digit >= base) {
      throw ArgumentError(0, fmt::format("{} is not an integer in base {}", quote(text), base));
    }
    number = number * static_cast<Number>(base) + static_cast<Number>(digit);
    if (number > largest_exact_integer)
      throw ArgumentError(0, "the number does not fit in 64 bits");
  }
  return Value::number(text.starts_with('-') ? -number : number);
}

Value call_range(const Call& call) {
  constexpr std::size_t most_items = 1024;
  const Number start = call.size() > 1 ? call.number(0) : 0;
  const Number end = call.number(call.size() > 1 ? 1 : 0);
  const Number natural_step = end < start ? -1 : 1;
  const Number step = call.size() > 2 ? call.number(2) : natural_step;
  if (step == 0) throw ArgumentError(2, "the step cannot be 0");
  if (start != end && (step < 0) != (end < start)) {
    throw ArgumentError(2, "the step leads away from the end");
  }
  Items items;
  for (Number next = start; step < 0 ? next > end : next < end;
       next = start + step * static_cast<Number>(items.size())) {
    if (items.size() == most_items) throw ValueError("it is past the limit of 1024 items");
    items.push_back(Value::number(next));
  }
  return Value::list(std::move(items));
}

}  // namespace

std::span<const Function> number_functions() {
  static constexpr Function functions[] = {
      {"abs", 1, 1, call_abs},           {"ceil", 1, 1, call_ceil},
      {"floor", 1, 1, call_floor},       {"log", 2, 2, call_log},
      {"max", 1, any_number, call_max},  {"min", 1, any_number, call_min},
      {"parseint", 2, 2, call_parseint}, {"pow", 2, 2, call_pow},
      {"range", 1, 3, call_range},       {"signum", 1, 1, call_signum},
  };
  return functions;
}

}  // namespace hcl
