// Numbers. Integers wrap around, as in Go.
#include <algorithm>
#include <cmath>

#include "templates/function.hpp"
#include "templates/literals.hpp"

namespace templates {
namespace {

enum class Operation { add, subtract, multiply, divide, modulo, minimum, maximum };

Integer calculate(Operation operation, Integer left, Integer right) {
  const auto wrapping = static_cast<std::uint64_t>(left);
  if (right == 0 && (operation == Operation::divide || operation == Operation::modulo)) {
    throw Failure("division by zero");
  }
  switch (operation) {
    case Operation::add: return static_cast<Integer>(wrapping + right);
    case Operation::subtract: return static_cast<Integer>(wrapping - right);
    case Operation::multiply: return static_cast<Integer>(wrapping * right);
    // The lowest integer over -1 would trap.
    case Operation::divide: return right == -1 ? static_cast<Integer>(-wrapping) : left / right;
    case Operation::modulo: return right == -1 ? 0 : left % right;
    case Operation::minimum: return std::min(left, right);
    case Operation::maximum: return std::max(left, right);
  }
  return 0;
}

double calculate(Operation operation, double left, double right) {
  switch (operation) {
    case Operation::add: return left + right;
    case Operation::subtract: return left - right;
    case Operation::multiply: return left * right;
    case Operation::divide: return left / right;
    case Operation::modulo: throw Failure("expected integers");
    case Operation::minimum: return std::min(left, right);
    case Operation::maximum: return std::max(left, right);
  }
  return 0;
}

// The left operand comes last, so that `5 | subtract 2` is 3.
template <Operation operation>
Value arithmetic(const Call& call) {
  if (call[0].is(Value::Kind::integer) && call[1].is(Value::Kind::integer)) {
    return calculate(operation, call[1].integer(), call[0].integer());
  }
  return calculate(operation, call[1].real(), call[0].real());
}

// Sprig takes what it cannot read for 0.
double loose_real(const Value& value) {
  if (value.is_text()) return read_real(value.text()).value_or(0);
  if (value.is(Value::Kind::boolean)) return value.boolean() ? 1 : 0;
  return value.is_number() ? value.real() : 0;
}

Integer loose_integer(const Value& value) {
  if (value.is(Value::Kind::integer)) return value.integer();
  if (value.is_text()) return read_integer(value.text()).value_or(0);
  const double real = loose_real(value);
  return std::abs(real) < 0x1p63 ? static_cast<Integer>(real) : 0;
}

template <Operation operation>
Value loose_arithmetic(const Call& call) {
  Integer result = loose_integer(call[0]);
  for (const Value& next : std::span(call.arguments).subspan(1)) {
    result = calculate(operation, result, loose_integer(next));
  }
  return result;
}

Value to_integer(const Call& call) { return loose_integer(call[0]); }

Value parse_int(const Call& call) {
  if (call.text(0).empty()) return 0;
  if (const auto number = read_decimal(call.text(0))) return *number;
  throw Failure("the text is not an integer");
}

Value parse_uint(const Call& call) {
  if (call.text(0).starts_with('-')) throw Failure("the number is negative");
  return parse_int(call);
}

Value parse_float(const Call& call) {
  if (call.text(0).empty()) return 0.0;
  if (const auto number = read_real(call.text(0))) return *number;
  throw Failure("the text is not a number");
}

Value parse_bool(const Call& call) {
  const auto is_among = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, call.text(0)) != words.end();
  };
  if (is_among({"1", "t", "T", "true", "True", "TRUE"})) return true;
  if (is_among({"", "0", "f", "F", "false", "False", "FALSE"})) return false;
  throw Failure("the text is neither true nor false");
}

Value count_up(const Call& call) {
  const auto bound = [](const Value& value) {
    if (!value.is_text()) return value.integer();
    if (const auto number = read_decimal(value.text())) return *number;
    throw Failure("the text is not an integer");
  };
  const Integer end = bound(call.arguments.back());
  List numbers;
  for (Integer next = call.size() > 1 ? bound(call[0]) : 0; next < end; ++next) {
    check_count(numbers.size());
    numbers.emplace_back(next);
  }
  return numbers;
}

constexpr Function number_helpers[] = {
    {"add", 2, 2, arithmetic<Operation::add>},
    {"subtract", 2, 2, arithmetic<Operation::subtract>},
    {"multiply", 2, 2, arithmetic<Operation::multiply>},
    {"divide", 2, 2, arithmetic<Operation::divide>},
    {"modulo", 2, 2, arithmetic<Operation::modulo>},
    {"minimum", 2, 2, arithmetic<Operation::minimum>},
    {"maximum", 2, 2, arithmetic<Operation::maximum>},
    {"parseInt", 1, 1, parse_int},
    {"parseUint", 1, 1, parse_uint},
    {"parseFloat", 1, 1, parse_float},
    {"parseBool", 1, 1, parse_bool},
    {"loop", 1, 2, count_up},
    {"sprig_until", 1, 1, count_up},
    {"sprig_add", 1, many, loose_arithmetic<Operation::add>},
    {"sprig_sub", 2, 2, loose_arithmetic<Operation::subtract>},
    {"sprig_mul", 1, many, loose_arithmetic<Operation::multiply>},
    {"sprig_div", 2, 2, loose_arithmetic<Operation::divide>},
    {"sprig_mod", 2, 2, loose_arithmetic<Operation::modulo>},
    {"sprig_min", 1, many, loose_arithmetic<Operation::minimum>},
    {"sprig_max", 1, many, loose_arithmetic<Operation::maximum>},
    {"sprig_add1", 1, 1,
     [](const Call& call) -> Value {
       return calculate(Operation::add, loose_integer(call[0]), Integer{1});
     }},
    {"sprig_int", 1, 1, to_integer},
    {"sprig_int64", 1, 1, to_integer},
    {"sprig_atoi", 1, 1,
     [](const Call& call) -> Value { return read_decimal(call.text(0)).value_or(0); }},
    {"sprig_float64", 1, 1, [](const Call& call) -> Value { return loose_real(call[0]); }},
    {"sprig_floor", 1, 1,
     [](const Call& call) -> Value { return std::floor(loose_real(call[0])); }},
    {"sprig_ceil", 1, 1, [](const Call& call) -> Value { return std::ceil(loose_real(call[0])); }},
};

}  // namespace

Functions number_functions() { return number_helpers; }

}  // namespace templates
