#include "jobspec/read/data_strings.hpp"

#include "jobspec/hcl/parse.hpp"
#include "jobspec/support/unicode.hpp"

namespace jobspec {
namespace {

// Where a string has no escapes, a mistake in it can be pointed at exactly.
hcl::Input input_of_string(std::string_view text, const Span& span) {
  const std::string_view written =
      std::string_view(span.source->text).substr(span.offset, span.length);
  // After one quote, after three, or after three and a newline.
  for (const std::uint32_t opener : {1U, 3U, 4U}) {
    if (opener < written.size() && written.substr(opener).starts_with(text)) {
      return {text, {span.source, span.offset + opener, static_cast<std::uint32_t>(text.size())}};
    }
  }
  return {text, span, false};
}

}  // namespace

hcl::Expression DataStrings::as_template(std::string_view decoded, const Span& span) {
  const std::string& text = texts_.emplace_back(decoded);
  hcl::Expression expression =
      text.find('{') == std::string::npos
          ? hcl::literal(hcl::Value::string(normalized(text)), span)
          : hcl::parse_embedded_template(input_of_string(text, span), budget_, diagnostics_);
  if (expression.kind == hcl::Expression::Kind::literal) expression.span = span;
  expression.written = text;
  return expression;
}

}  // namespace jobspec
