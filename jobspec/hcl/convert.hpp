#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobspec/hcl/value.hpp"

// HCL's conversions. Each throws ValueError when there is none.
namespace hcl {

struct Type {
  std::optional<Value::Kind> kind;  // Nothing means `any`.
  std::vector<Type> elements;       // One for a list, a set or a map.
  std::vector<std::string> names;   // An object's attributes, in step with `elements`.
};

// These refuse null.
[[nodiscard]] bool to_boolean(const Value& value);
[[nodiscard]] Number to_number(const Value& value);
[[nodiscard]] long long to_integer(const Value& value);
[[nodiscard]] std::string to_string(const Value& value);

// Null suits every type.
[[nodiscard]] Value convert(const Value& value, const Type& type);

// The same values in one common type, as the items of a list must be.
[[nodiscard]] Items unify(Items values);

// Throws, saying "expected WANTED, found …".
[[noreturn]] void throw_mismatch(std::string_view wanted, const Value& found);

// In double quotes, and cut short if it is long: for messages.
[[nodiscard]] std::string quote(std::string_view text);

}  // namespace hcl
