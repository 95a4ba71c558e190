#include "jobspec/hcl/cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

std::string describe_token(const Token& token) {
  if (token.is(Token::Kind::end)) return "the end of the text";
  if (token.is(Token::Kind::newline)) return "the end of the line";
  if (token.is(Token::Kind::quote)) return "a quoted string";
  if (token.is(Token::Kind::open_comment)) return "a /* comment that is never closed";
  return quote(token.text);
}

// Whether the line, or its value, is another tool's placeholder, as in `count = [[ .count ]]`.
bool has_placeholder(std::string_view line) {
  const std::string_view value = jobspec::trim_start(line.substr(line.find('=') + 1));
  return value.starts_with("{{") || value.starts_with("[[ ") || value.starts_with("[[.") ||
         value.starts_with("[[-");
}

}  // namespace

Span Input::span(std::size_t offset, std::size_t length) const {
  if (!is_verbatim) return origin;
  return {origin.source, origin.offset + static_cast<std::uint32_t>(offset),
          static_cast<std::uint32_t>(length)};
}

Input whole(const std::shared_ptr<const jobspec::Source>& source) {
  return {source->text, {source, 0, static_cast<std::uint32_t>(source->text.size())}};
}

Token Cursor::peek() {
  while (true) {
    if (!next_) next_ = scan(text(), offset_);
    const Token token = *next_;
    if (token.is(Token::Kind::odd_space)) {
      const char32_t code = jobspec::first_character(token.text).code;
      report({token.offset, token.text.size(),
              fmt::format("this is a {} (U+{:04X})", jobspec::lookalike_name(code),
                          static_cast<unsigned>(code)),
              "retype it as a plain space"});
    } else if (!token.is(Token::Kind::newline) || !skips_newlines_) {
      return token;
    }
    next_ = scan(text(), token.end());
  }
}

Token Cursor::take() {
  const Token token = peek();
  move_to(token.end());
  return token;
}

bool Cursor::take_if(std::string_view symbol) {
  if (!peek().is(symbol)) return false;
  take();
  return true;
}

Token Cursor::expect(std::string_view symbol, std::string_view purpose) {
  if (!peek().is(symbol)) throw unexpected(peek(), fmt::format("\"{}\" {}", symbol, purpose));
  return take();
}

Token Cursor::expect_name(std::string_view what) {
  if (!peek().is(Token::Kind::name)) throw unexpected(peek(), what);
  return take();
}

void Cursor::skip_newlines() {
  while (peek().is(Token::Kind::newline)) take();
}

std::size_t Cursor::line_end(std::size_t offset) const {
  return std::min(text().find('\n', offset), text().size());
}

void Cursor::move_to(std::size_t offset) {
  offset_ = offset;
  next_.reset();
}

Span Cursor::span(const Token& token) const { return input_.span(token.offset, token.text.size()); }

Span Cursor::span_from(std::size_t start) const { return input_.span(start, offset_ - start); }

void Cursor::spend(std::size_t units) { budget_.spend(units, span_from(offset_)); }

NestingLevel Cursor::descend() { return {depth_, span_from(offset_)}; }

Expression Cursor::finish(Expression expression, std::size_t start) {
  expression.span = span_from(start);
  expression.written = text().substr(start, offset_ - start);
  for (const Expression& operand : expression.operands) {
    expression.height = std::max(expression.height, static_cast<std::uint16_t>(operand.height + 1));
  }
  require_nesting(expression.height, expression.span);
  budget_.spend(cost::syntax, expression.span);
  return expression;
}

void Cursor::report(const SyntaxError& error) {
  spend(cost::mistake);
  if (faulty_line_end_ && error.offset <= *faulty_line_end_) return;
  faulty_line_end_ = line_end(error.offset);
  std::string hint = error.hint;
  const std::size_t line_start = text().substr(0, error.offset).rfind('\n') + 1;
  if (has_placeholder(text().substr(line_start, *faulty_line_end_ - line_start))) {
    hint = "if this is a template for Levant, nomad-pack or Jinja, render it first";
  }
  if (hint.empty()) hint = jobspec::lookalike_hint(text(), error.offset);
  diagnostics_.push_back({input_.span(error.offset, error.length), error.message, std::move(hint)});
}

void Cursor::warn(const SyntaxError& warning) {
  if (std::exchange(has_warned_, true)) return;
  diagnostics_.push_back({input_.span(warning.offset, warning.length), warning.message,
                          warning.hint, jobspec::Severity::warning});
}

SyntaxError Cursor::unexpected(const Token& token, std::string_view wanted) const {
  return {token.offset, token.text.size(),
          fmt::format("expected {}, found {}", wanted, describe_token(token))};
}

Cursor::Newlines::Newlines(Cursor& cursor, Mode mode)
    : cursor_(cursor), previous_(std::exchange(cursor.skips_newlines_, mode == Mode::skipped)) {}

}  // namespace hcl
