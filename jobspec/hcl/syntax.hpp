#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobspec/hcl/limits.hpp"
#include "jobspec/hcl/value.hpp"

// HCL as it was written. Its string views point into the parsed text, which must outlive it.
namespace hcl {

struct Expression {
  // The comments list the operands.
  enum class Kind : std::uint8_t {
    literal,        // None: see `value`.
    name,           // None.
    attribute,      // The object whose attribute is `name`.
    index,          // The collection, the key.
    splat,          // The collection, what to take from each splat_item.
    splat_item,     // None.
    tuple,          // The items.
    object,         // A key, its value, a key, its value…
    call,           // The arguments of the function `name`.
    unary,          // One, for the operator `name`.
    binary,         // Two, for the operator `name`.
    conditional,    // The condition, the result if true, the result if false.
    for_tuple,      // The collection, the filter, the item.
    for_object,     // The collection, the filter, the value, the key.
    parentheses,    // One.
    interpolation,  // What is between `${` and `}`.
    text,           // The parts of a template.
    joined,         // The for_tuple of a `%{ for }`.
  };

  Kind kind = Kind::literal;
  bool has_ellipsis = false;  // A call expands its last argument; a for_object groups its values.
  std::uint16_t height = 1;
  Span span;
  std::string_view written;
  std::string_view name;      // In a `for`, the name of each value.
  std::string_view key_name;  // In a `for`, the name of each key, or "".
  std::vector<Expression> operands;
  Value value;
};

[[nodiscard]] inline Expression literal(Value value, Span span) {
  return {.span = std::move(span), .value = std::move(value)};
}

struct Label {
  std::string text;
  Span span;
};

// An attribute, or else a block.
struct Statement {
  std::string name;
  Span name_span;
  std::optional<Expression> value;
  std::vector<Label> labels;
  std::vector<Statement> body;
};

using Body = std::vector<Statement>;

}  // namespace hcl
