#include "jobspec/hcl/operators.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "jobspec/hcl/convert.hpp"

namespace hcl {
namespace {

// Binary fractions must not make 0.1 + 0.2 differ from 0.3, or ceil(0.07 * 100) give 8.
bool is_rounding_apart(Number a, Number b) {
  constexpr Number tolerance = 4e-19L;
  if (a == b) return true;
  if (std::isinf(a) || (is_whole(a) && is_whole(b))) return false;
  return std::fabs(a - b) <= tolerance * std::fabs(a);
}

Value computed(Number result) {
  const Number whole = std::round(result);
  return Value::number(is_rounding_apart(result, whole) ? whole : result);
}

bool are_equal(const Value& a, const Value& b) {
  if (a.is(Value::Kind::number) && b.is(Value::Kind::number)) {
    return is_rounding_apart(a.as_number(), b.as_number());
  }
  return compare(a, b) == 0;
}

Number quotient(Number a, Number b) {
  if (b != 0) return a / b;
  if (a == 0) throw ValueError("cannot divide zero by zero");
  return std::copysign(std::numeric_limits<Number>::infinity(), a);
}

Value apply_numeric(std::string_view symbol, Number a, Number b) {
  if (symbol == "+") return computed(a + b);
  if (symbol == "-") return computed(a - b);
  if (symbol == "*") return computed(a * b);
  if (symbol == "/") return computed(quotient(a, b));
  if (symbol == "%") return computed(b == 0 ? a : std::fmod(a, b));
  if (is_rounding_apart(a, b)) return Value::boolean(symbol.ends_with('='));
  return Value::boolean(symbol.starts_with('<') ? a < b : a > b);
}

}  // namespace

Value apply_unary(std::string_view symbol, const Value& operand) {
  return symbol == "!" ? Value::boolean(!to_boolean(operand)) : Value::number(-to_number(operand));
}

Value apply_binary(std::string_view symbol, const Value& left, const Value& right) {
  if (symbol == "==") return Value::boolean(are_equal(left, right));
  if (symbol == "!=") return Value::boolean(!are_equal(left, right));
  if (symbol == "&&" || symbol == "||") {
    const bool a = to_boolean(left);
    const bool b = to_boolean(right);
    return Value::boolean(symbol == "&&" ? a && b : a || b);
  }
  const Number a = to_number(left);
  return apply_numeric(symbol, a, to_number(right));
}

Value apply_index(const Value& collection, const Value& key) {
  if (collection.is_mapping()) {
    const std::string name = to_string(key);
    const auto found = collection.entries().find(name);
    if (found != collection.entries().end()) return found->second;
    throw ValueError(fmt::format("there is no {} in this object", quote(name)));
  }
  if (collection.is(Value::Kind::set)) throw ValueError("the items of a set have no index");
  if (!collection.is_sequence()) throw_mismatch("a list or an object to look into", collection);
  const long long index = to_integer(key);
  const Items& items = collection.items();
  if (index < 0 || index >= std::ssize(items)) {
    throw ValueError(fmt::format("there is no index {} in a list of {}", index, items.size()));
  }
  return items[static_cast<std::size_t>(index)];
}

}  // namespace hcl
