// The functions of Go's text/template itself.
#include <fmt/core.h>

#include <algorithm>
#include <compare>

#include "jobspec/support/encoding.hpp"
#include "templates/characters.hpp"
#include "templates/format.hpp"
#include "templates/function.hpp"

namespace templates {
namespace {

[[noreturn]] void cannot_compare(const Value& left, const Value& right) {
  throw Failure(fmt::format("cannot compare {} with {}", left.type_name(), right.type_name()));
}

bool is_equal(const Value& left, const Value& right) {
  const bool has_nil = left.is(Value::Kind::nil) || right.is(Value::Kind::nil);
  const bool are_alike =
      left.kind() == right.kind() && !left.is(Value::Kind::list) && !left.is_map();
  if (!has_nil && !are_alike && !(left.is_text() && right.is_text())) cannot_compare(left, right);
  return is_same(left, right);
}

Value equals_any(const Call& call) {
  return std::any_of(call.arguments.begin() + 1, call.arguments.end(),
                     [&](const Value& other) { return is_equal(call[0], other); });
}

std::partial_ordering order_of(const Call& call) {
  const Value& left = call[0];
  const Value& right = call[1];
  if (left.is_text() && right.is_text()) return left.text() <=> right.text();
  if (left.kind() != right.kind() || !left.is_number()) cannot_compare(left, right);
  if (left.is(Value::Kind::integer)) return left.integer() <=> right.integer();
  return left.real() <=> right.real();
}

Integer length_of(const Value& value) {
  if (value.is_text()) return std::ssize(value.text());
  if (value.is_map()) return std::ssize(value.object().entries);
  if (value.is(Value::Kind::list)) return std::ssize(value.list());
  throw Failure(fmt::format("{} has no length", value.type_name()));
}

Value item_at(const Value& value, const Value& key) {
  if (value.is_map()) {
    const Object& map = value.object();
    const Value* entry = map.find(key.text());
    if (entry == nullptr) entry = map.find_method(key.text());
    return entry != nullptr ? *entry : map.absent;
  }
  if (!value.is_text() && !value.is(Value::Kind::list)) {
    throw Failure(fmt::format("cannot index {}", value.type_name()));
  }
  const Integer index = key.integer();
  if (index < 0 || index >= length_of(value)) throw Failure("index out of range");
  if (value.is_text()) return Integer{static_cast<unsigned char>(value.text()[index])};
  return value.list()[index];
}

Value index_into(const Call& call) {
  Value value = call[0];
  for (const Value& key : std::span(call.arguments).subspan(1)) value = item_at(value, key);
  return value;
}

Value slice_of(const Call& call) {
  const Integer size = length_of(call[0]);
  const Integer from = call.size() > 1 ? call[1].integer() : 0;
  const Integer to = call.size() > 2 ? call[2].integer() : size;
  if (from < 0 || from > to || to > size) throw Failure("index out of range");
  if (call[0].is_text()) return call.text(0).substr(from, to - from);
  return List(call[0].list().begin() + from, call[0].list().begin() + to);
}

Value print_line(const Call& call) {
  std::string line;
  for (const Value& value : call.arguments) {
    line += (&value == call.arguments.data() ? "" : " ") + printed(value);
  }
  return line + "\n";
}

Value escape_html(const Call& call) {
  std::string escaped;
  for (const char letter : printed_together(call.arguments)) {
    switch (letter) {
      case '"': escaped += "&#34;"; break;
      case '\'': escaped += "&#39;"; break;
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '\0': escaped += character_text(jobspec::replacement_character); break;
      default: escaped += letter;
    }
  }
  return escaped;
}

Value escape_javascript(const Call& call) {
  std::string escaped;
  jobspec::for_each_character(
      printed_together(call.arguments), [&](char32_t code, std::string_view bytes) {
        if (bytes.find_first_of("\\'\"") == 0) escaped += '\\';
        const bool is_plain = bytes.find_first_of("<>&=") != 0 && is_printable(code);
        escaped += is_plain ? std::string(bytes) : fmt::format("\\u{:04X}", std::uint32_t{code});
      });
  return escaped;
}

Value last_argument(const Call& call) { return call.arguments.back(); }

constexpr Function builtins[] = {
    {.name = "and",
     .least = 1,
     .most = many,
     .run = last_argument,
     .is_instant = true,
     .stops_at = false},
    {.name = "or",
     .least = 1,
     .most = many,
     .run = last_argument,
     .is_instant = true,
     .stops_at = true},
    {"not", 1, 1, [](const Call& call) -> Value { return !call[0].is_true(); }, true},
    {"len", 1, 1, [](const Call& call) -> Value { return length_of(call[0]); }, true},
    {"index", 1, many, index_into, true},
    {"slice", 1, 3, slice_of},
    {"eq", 2, many, equals_any},
    {"ne", 2, 2, [](const Call& call) -> Value { return !is_equal(call[0], call[1]); }},
    {"lt", 2, 2, [](const Call& call) -> Value { return std::is_lt(order_of(call)); }},
    {"le", 2, 2, [](const Call& call) -> Value { return std::is_lteq(order_of(call)); }},
    {"gt", 2, 2, [](const Call& call) -> Value { return std::is_gt(order_of(call)); }},
    {"ge", 2, 2, [](const Call& call) -> Value { return std::is_gteq(order_of(call)); }},
    {"print", 0, many, [](const Call& call) -> Value { return printed_together(call.arguments); }},
    {"println", 0, many, print_line},
    {"printf", 1, many,
     [](const Call& call) -> Value {
       return formatted(call.text(0), std::span(call.arguments).subspan(1));
     }},
    {"html", 0, many, escape_html},
    {"js", 0, many, escape_javascript},
    {"urlquery", 0, many,
     [](const Call& call) -> Value {
       return jobspec::url_query_escape(printed_together(call.arguments));
     }},
};

}  // namespace

Functions builtin_functions() { return builtins; }

}  // namespace templates
