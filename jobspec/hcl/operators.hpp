#pragma once

#include <string_view>

#include "jobspec/hcl/value.hpp"

// Each of these throws ValueError for operands that do not suit it.
namespace hcl {

[[nodiscard]] Value apply_unary(std::string_view symbol, const Value& operand);
[[nodiscard]] Value apply_binary(std::string_view symbol, const Value& left, const Value& right);

// `collection[key]`
[[nodiscard]] Value apply_index(const Value& collection, const Value& key);

}  // namespace hcl
