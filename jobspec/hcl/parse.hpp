#pragma once

#include <optional>
#include <string_view>

#include "jobspec/hcl/syntax.hpp"

// Each of these reports its mistakes, and may throw LimitExceeded.
namespace hcl {

// Text to parse, and where it came from.
struct Input {
  std::string_view text;
  Span origin;
  bool is_verbatim = true;  // False when escapes were decoded, so offsets do not map to `origin`.

  [[nodiscard]] Span span(std::size_t offset, std::size_t length) const;
};

[[nodiscard]] Input whole(const std::shared_ptr<const jobspec::Source>& source);

// Reads past the slips whose meaning is plain, and gives nothing after any other.
[[nodiscard]] std::optional<Body> parse_body(const Input& input, Budget& budget,
                                             Diagnostics& diagnostics);

// Gives an invalid literal after a mistake.
[[nodiscard]] Expression parse_expression(const Input& input, Budget& budget,
                                          Diagnostics& diagnostics);

// A string of another syntax, taken as a template. It has no backslash escapes, and what is
// meant for a shell, such as ${f:-x} or %{http_code}, stays as it is.
[[nodiscard]] Expression parse_embedded_template(const Input& input, Budget& budget,
                                                 Diagnostics& diagnostics);

// JSON, as tuples, objects and literals. Gives nothing after a syntax error.
[[nodiscard]] std::optional<Expression> parse_json(const Input& input, Budget& budget,
                                                   Diagnostics& diagnostics);

}  // namespace hcl
