#pragma once

#include <string>
#include <vector>

#include "jobspec/hcl/cursor.hpp"

namespace hcl {

// A template is first read as a flat run of these.
struct TemplatePart {
  enum class Kind { text, interpolation, if_start, if_else, if_end, for_start, for_end };

  Kind kind = Kind::text;
  std::size_t offset = 0;
  std::string text;  // At most one line.
  Expression expression;
  bool strips_before = false;
  bool strips_after = false;
};

using TemplateParts = std::vector<TemplatePart>;

enum class Indent { kept, removed };

// Applies `~` and `<<-`, and nests what is between directives. The template began at `start`.
[[nodiscard]] Expression assemble_template(Cursor& cursor, TemplateParts parts, Indent indent,
                                           std::size_t start);

}  // namespace hcl
