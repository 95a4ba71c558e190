#pragma once

#include "jobspec/hcl/convert.hpp"
#include "jobspec/hcl/syntax.hpp"

namespace hcl {

enum class AnyType { allowed, refused };

// Reads a type such as `list(object({ port = number }))`. Throws ValueError.
[[nodiscard]] Type read_type(const Expression& expression, AnyType any);

}  // namespace hcl
