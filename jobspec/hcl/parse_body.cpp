#include <fmt/core.h>

#include <set>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/hcl/cursor.hpp"

namespace hcl {
namespace {

Body read_statements(Cursor& cursor);

bool ends_statement(const Token& token) {
  return token.is(Token::Kind::newline) || token.is(Token::Kind::end) || token.is("}");
}

// Whether parsing can go on after this text, as if it were one whole value.
bool is_self_contained(std::string_view text) {
  int open = 0;
  for (const char c : text) {
    if (c == '{' || c == '[' || c == '(') ++open;
    if ((c == '}' || c == ']' || c == ')') && --open < 0) return false;
  }
  return open == 0 && text.find("<<") == std::string_view::npos &&
         text.find("/*") == std::string_view::npos;
}

void read_attribute_end(Cursor& cursor) {
  const Token next = cursor.peek();
  if (ends_statement(next)) return;
  if (next.is(",") || next.text == ";") {
    cursor.report(
        {next.offset, 1,
         fmt::format("a {} cannot follow an attribute", next.is(",") ? "comma" : "semicolon"),
         "write one attribute a line, with nothing between them"});
    cursor.take();
    return;
  }
  SyntaxError error = cursor.unexpected(next, "the end of the line after the value");
  if (next.offset == cursor.offset()) error.hint = "if the value is text, put it in double quotes";
  throw SyntaxError(error);
}

// A mistake within one line spoils only that attribute.
Expression read_attribute_value(Cursor& cursor) {
  const std::size_t start = cursor.offset();
  try {
    Expression value = read_expression(cursor);
    read_attribute_end(cursor);
    return value;
  } catch (const SyntaxError& error) {
    const std::size_t end = cursor.line_end(start);
    if (error.offset > end || !is_self_contained(cursor.text().substr(start, end - start))) throw;
    cursor.report(error);
    cursor.move_to(end);
    return literal(Value::invalid(), cursor.span_from(start));
  }
}

Label read_label(Cursor& cursor) {
  const Token token = cursor.peek();
  if (token.is(Token::Kind::name)) return {std::string(cursor.take().text), cursor.span(token)};
  const Expression text =
      token.is(Token::Kind::quote) ? read_quoted(cursor) : read_misquoted(cursor);
  const Span span = cursor.span_from(token.offset);
  if (text.value.is(Value::Kind::string)) return {text.value.as_string(), span};
  cursor.report({token.offset, cursor.offset() - token.offset,
                 "a block's label must be plain text, with no ${…} or %{…}",
                 "a dynamic block can compute its labels"});
  return {std::string(cursor.text().substr(token.offset, cursor.offset() - token.offset)), span};
}

bool starts_label(const Token& token) {
  return token.is(Token::Kind::name) || token.is(Token::Kind::quote) ||
         token.is(Token::Kind::misquoted);
}

// Braces have lines of their own, unless they share one with a single attribute.
Body read_block_body(Cursor& cursor) {
  const Token first = cursor.peek();
  Body body = read_statements(cursor);
  const Token brace = cursor.peek();
  if (body.empty() || !brace.is("}")) return body;
  const bool closes_on_own_line = cursor.text()[cursor.offset() - 1] == '\n';
  if (first.is(Token::Kind::newline)) {
    if (!closes_on_own_line) {
      cursor.report({brace.offset, 1, "this closing brace needs a line of its own"});
    }
  } else if (body.size() > 1 || !body.front().value || closes_on_own_line) {
    cursor.report({first.offset, first.text.size(),
                   "a block on one line holds a single attribute, and then closes",
                   "start a new line after the opening brace"});
  }
  return body;
}

void read_block(Cursor& cursor, const Token& name, Statement& block) {
  const NestingLevel level = cursor.descend();
  while (starts_label(cursor.peek())) {
    cursor.spend(cost::syntax);
    block.labels.push_back(read_label(cursor));
  }
  if (!cursor.take_if("{")) {
    SyntaxError error = cursor.unexpected(cursor.peek(), "\"=\" or an opening brace");
    if (cursor.peek().is("."))
      error.hint = "a name with a dot needs quotes: name = { \"a.b\" = 1 }";
    if (cursor.peek().is(Token::Kind::newline)) {
      error.hint = "write name = value, or name { with the brace on the same line";
    }
    throw SyntaxError(error);
  }
  block.body = read_block_body(cursor);
  if (!cursor.take_if("}")) {
    throw SyntaxError{name.offset, name.text.size(),
                      fmt::format("this {} block has no closing brace", name.text),
                      "the \"}\" that is missing may belong to a block inside it"};
  }
  if (!ends_statement(cursor.peek())) {
    cursor.report(cursor.unexpected(cursor.peek(), "a new line after the closing brace"));
    cursor.take_if(",");
  }
}

std::string read_statement_name(Cursor& cursor) {
  const Token token = cursor.peek();
  if (!token.is(Token::Kind::quote)) {
    return std::string(cursor.expect_name("the name of an attribute or a block").text);
  }
  const Label name = read_label(cursor);
  cursor.report({token.offset, cursor.offset() - token.offset, "a name in a block cannot be quoted",
                 "drop the quotes, or write the block as an attribute: env = { \"a.b\" = 1 }"});
  return name.text;
}

Statement read_statement(Cursor& cursor) {
  cursor.spend(cost::step);
  const Token first = cursor.peek();
  Statement statement{read_statement_name(cursor), cursor.span_from(first.offset)};
  if (const Token sign = cursor.peek(); sign.is(":")) {
    cursor.report({sign.offset, 1, "expected \"=\" after the name, found \":\"",
                   fmt::format("write {} = …", statement.name)});
  }
  if (cursor.take_if("=") || cursor.take_if(":")) {
    statement.value = read_attribute_value(cursor);
  } else {
    read_block(cursor, first, statement);
  }
  return statement;
}

// Stops before a closing brace, or at the end of the text.
Body read_statements(Cursor& cursor) {
  Body body;
  std::set<std::string> attributes;
  for (cursor.skip_newlines(); !ends_statement(cursor.peek()); cursor.skip_newlines()) {
    const Token first = cursor.peek();
    Statement statement = read_statement(cursor);
    if (statement.value && !attributes.insert(statement.name).second) {
      cursor.report({first.offset, first.text.size(),
                     fmt::format("{} is set twice in this block", quote(statement.name))});
    } else {
      body.push_back(std::move(statement));
    }
  }
  return body;
}

}  // namespace

std::optional<Body> parse_body(const Input& input, Budget& budget, Diagnostics& diagnostics) {
  Cursor cursor(input, budget, diagnostics);
  try {
    Body body = read_statements(cursor);
    if (cursor.peek().is(Token::Kind::end)) return body;
    cursor.report({cursor.peek().offset, 1, "this closing brace has no block to close"});
  } catch (const SyntaxError& error) {
    cursor.report(error);
  }
  return std::nullopt;
}

}  // namespace hcl
