#include <fmt/core.h>

#include "jobspec/hcl/cursor.hpp"

namespace hcl {
namespace {

using NewlineMode = Cursor::Newlines::Mode;

// Higher binds tighter; 0 is not a binary operator.
int precedence(const Token& token) {
  if (!token.is(Token::Kind::symbol)) return 0;
  const std::string_view text = token.text;
  if (text == "||") return 1;
  if (text == "&&") return 2;
  if (text == "==" || text == "!=") return 3;
  if (text == "<" || text == "<=" || text == ">" || text == ">=") return 4;
  if (text == "+" || text == "-") return 5;
  if (text == "*" || text == "/" || text == "%") return 6;
  return 0;
}

Expression around(Expression::Kind kind, Expression first_operand) {
  Expression expression{.kind = kind};
  expression.operands.push_back(std::move(first_operand));
  return expression;
}

bool starts_a_value(const Token& token) {
  return token.is(Token::Kind::quote) || token.is(Token::Kind::number) ||
         token.is(Token::Kind::name) || token.is(Token::Kind::heredoc) || token.is("{");
}

// Reads the items of a tuple or the arguments of a call, and the closing bracket.
void read_items(Cursor& cursor, Expression& list, std::string_view closer) {
  while (!cursor.take_if(closer)) {
    list.operands.push_back(read_expression(cursor));
    if (list.kind == Expression::Kind::call && cursor.take_if("...")) {
      list.has_ellipsis = true;
      cursor.expect(closer, "after the expanded argument");
      return;
    }
    const Token next = cursor.peek();
    if (next.is(closer) || cursor.take_if(",")) continue;
    const SyntaxError error = cursor.unexpected(next, fmt::format("a comma or \"{}\"", closer));
    // A name is more likely the next attribute, after a bracket that was left open.
    if (!starts_a_value(next) || next.is(Token::Kind::name)) throw SyntaxError(error);
    cursor.report(error);
  }
}

Expression read_for(Cursor& cursor, std::string_view closer) {
  Expression loop = read_for_header(cursor);
  cursor.expect(":", "after the collection");
  loop.operands.push_back(read_expression(cursor));
  if (closer == "}") {
    loop.kind = Expression::Kind::for_object;
    cursor.expect("=>", "between the key and the value");
    loop.operands.insert(loop.operands.end() - 1, read_expression(cursor));
    loop.has_ellipsis = cursor.take_if("...");
  }
  if (cursor.take_if("if")) loop.operands[1] = read_expression(cursor);
  cursor.expect(closer, "to end the for expression");
  return loop;
}

Expression read_tuple(Cursor& cursor) {
  const Cursor::Newlines newlines(cursor, NewlineMode::skipped);
  if (cursor.take_if("for")) return read_for(cursor, "]");
  Expression tuple{.kind = Expression::Kind::tuple};
  read_items(cursor, tuple, "]");
  return tuple;
}

Expression read_object_key(Cursor& cursor) {
  const Token first = cursor.peek();
  Expression key = read_expression(cursor);
  if (!first.is(Token::Kind::name)) return key;
  if (key.written == first.text) return literal(Value::string(std::string(first.text)), key.span);
  if (key.kind != Expression::Kind::attribute) return key;
  cursor.report({first.offset, key.written.size(), "a key with a dot in it is ambiguous",
                 "put it in quotes to mean the text, or in parentheses to mean its value"});
  return literal(Value::invalid(), key.span);
}

Expression read_object(Cursor& cursor) {
  cursor.skip_newlines();
  if (cursor.take_if("for")) {
    const Cursor::Newlines newlines(cursor, NewlineMode::skipped);
    return read_for(cursor, "}");
  }
  const Cursor::Newlines newlines(cursor, NewlineMode::significant);
  Expression object{.kind = Expression::Kind::object};
  while (!cursor.take_if("}")) {
    object.operands.push_back(read_object_key(cursor));
    if (!cursor.take_if(":")) cursor.expect("=", "after the key");
    object.operands.push_back(read_expression(cursor));
    const Token next = cursor.peek();
    if (!cursor.take_if(",") && !next.is("}") && !next.is(Token::Kind::newline)) {
      throw cursor.unexpected(next, "a comma, a new line or a closing brace");
    }
    cursor.skip_newlines();
  }
  return object;
}

Expression read_parentheses(Cursor& cursor) {
  const Cursor::Newlines newlines(cursor, NewlineMode::skipped);
  Expression inner = around(Expression::Kind::parentheses, read_expression(cursor));
  cursor.expect(")", "to close the parenthesis");
  return inner;
}

Expression read_name_or_call(Cursor& cursor, std::string_view name) {
  if (cursor.take_if("(")) {
    const Cursor::Newlines newlines(cursor, NewlineMode::skipped);
    Expression call{.kind = Expression::Kind::call, .name = name};
    read_items(cursor, call, ")");
    return call;
  }
  if (name == "null") return {};
  if (name == "true" || name == "false") return {.value = Value::boolean(name == "true")};
  return {.kind = Expression::Kind::name, .name = name};
}

Expression number_literal(Cursor& cursor, const Token& token) {
  if (const std::optional<Number> number = parse_number(token.text)) {
    return literal(Value::number(*number), cursor.span(token));
  }
  cursor.report({token.offset, token.text.size(), "this number is too large or too long to keep",
                 "put it in quotes to keep it as text"});
  return literal(Value::invalid(), cursor.span(token));
}

Expression read_term(Cursor& cursor) {
  const Token token = cursor.peek();
  if (token.is(Token::Kind::quote)) return read_quoted(cursor);
  if (token.is(Token::Kind::heredoc)) return read_heredoc(cursor);
  if (token.is(Token::Kind::misquoted)) return read_misquoted(cursor);
  if (token.is(Token::Kind::name)) return read_name_or_call(cursor, cursor.take().text);
  if (token.is(Token::Kind::number)) return number_literal(cursor, cursor.take());
  if (cursor.take_if("(")) return read_parentheses(cursor);
  if (cursor.take_if("[")) return read_tuple(cursor);
  if (cursor.take_if("{")) return read_object(cursor);
  SyntaxError error = cursor.unexpected(token, "a value");
  if (token.text == "$" || token.is("/") || token.is(".")) error.hint = "text needs double quotes";
  throw SyntaxError(error);
}

// Reads the `name` or the `0` after a dot.
Expression read_dotted_step(Cursor& cursor, Expression object) {
  Token token = cursor.peek();
  if (!token.is(Token::Kind::number)) {
    Expression attribute = around(Expression::Kind::attribute, std::move(object));
    attribute.name = cursor.expect_name("a name after the dot").text;
    return attribute;
  }
  token.text = token.text.substr(0, token.text.find('.'));  // `a.0.1` is two steps.
  cursor.move_to(token.end());
  Expression index = around(Expression::Kind::index, std::move(object));
  index.operands.push_back(number_literal(cursor, token));
  return index;
}

// `.*` applies only the dotted steps after it to each item.
Expression read_dotted_splat(Cursor& cursor, Expression collection) {
  const std::size_t start = cursor.offset();
  Expression each = cursor.finish({.kind = Expression::Kind::splat_item}, start);
  while (cursor.take_if("."))
    each = cursor.finish(read_dotted_step(cursor, std::move(each)), start);
  Expression splat = around(Expression::Kind::splat, std::move(collection));
  splat.operands.push_back(std::move(each));
  return splat;
}

// Reads what is between square brackets. Gives nothing for `[*]`.
std::optional<Expression> read_bracketed_key(Cursor& cursor) {
  const Cursor::Newlines newlines(cursor, NewlineMode::skipped);
  std::optional<Expression> key;
  if (!cursor.take_if("*")) key = read_expression(cursor);
  cursor.expect("]", "to end the index");
  return key;
}

Expression read_steps(Cursor& cursor, Expression term, std::size_t start);

Expression read_bracketed_step(Cursor& cursor, Expression collection) {
  std::optional<Expression> key = read_bracketed_key(cursor);
  Expression step =
      around(key ? Expression::Kind::index : Expression::Kind::splat, std::move(collection));
  if (!key) {
    const NestingLevel level = cursor.descend();
    const std::size_t start = cursor.offset();
    key = read_steps(cursor, cursor.finish({.kind = Expression::Kind::splat_item}, start), start);
  }
  step.operands.push_back(std::move(*key));
  return step;
}

Expression read_steps(Cursor& cursor, Expression term, std::size_t start) {
  while (cursor.peek().is(".") || cursor.peek().is("[")) {
    auto* read_step = read_bracketed_step;
    if (cursor.take().is("."))
      read_step = cursor.take_if("*") ? read_dotted_splat : read_dotted_step;
    term = cursor.finish(read_step(cursor, std::move(term)), start);
  }
  return term;
}

Expression read_unary(Cursor& cursor) {
  const Token first = cursor.peek();
  if (!cursor.take_if("-") && !cursor.take_if("!")) {
    return read_steps(cursor, cursor.finish(read_term(cursor), first.offset), first.offset);
  }
  const NestingLevel level = cursor.descend();
  Expression unary = around(Expression::Kind::unary, read_unary(cursor));
  unary.name = first.text;
  return cursor.finish(std::move(unary), first.offset);
}

Expression read_binary(Cursor& cursor, int weakest) {
  const std::size_t start = cursor.peek().offset;
  Expression left = read_unary(cursor);
  while (precedence(cursor.peek()) >= weakest) {
    const NestingLevel level = cursor.descend();
    const Token symbol = cursor.take();
    Expression binary = around(Expression::Kind::binary, std::move(left));
    binary.name = symbol.text;
    binary.operands.push_back(read_binary(cursor, precedence(symbol) + 1));
    left = cursor.finish(std::move(binary), start);
  }
  return left;
}

}  // namespace

Expression read_expression(Cursor& cursor) {
  const NestingLevel level = cursor.descend();
  const std::size_t start = cursor.peek().offset;
  Expression condition = read_binary(cursor, 1);
  if (!cursor.take_if("?")) return condition;
  Expression conditional = around(Expression::Kind::conditional, std::move(condition));
  conditional.operands.push_back(read_expression(cursor));
  cursor.expect(":", "and the result for when the condition is false");
  conditional.operands.push_back(read_expression(cursor));
  return cursor.finish(std::move(conditional), start);
}

Expression read_for_header(Cursor& cursor) {
  Expression loop{.kind = Expression::Kind::for_tuple};
  loop.name = cursor.expect_name("a name for each item").text;
  if (cursor.take_if(",")) {
    loop.key_name = loop.name;
    loop.name = cursor.expect_name("a name for each value").text;
  }
  const Token keyword = cursor.expect("in", "before the collection");
  loop.operands.push_back(read_expression(cursor));
  loop.operands.push_back(literal(Value::boolean(true), cursor.span(keyword)));
  return loop;
}

Expression parse_expression(const Input& input, Budget& budget, Diagnostics& diagnostics) {
  Cursor cursor(input, budget, diagnostics);
  const Cursor::Newlines newlines(cursor, NewlineMode::skipped);
  try {
    Expression expression = read_expression(cursor);
    if (cursor.peek().is(Token::Kind::end)) return expression;
    cursor.report(cursor.unexpected(cursor.peek(), "the end of the expression"));
  } catch (const SyntaxError& error) {
    cursor.report(error);
  }
  return literal(Value::invalid(), input.origin);
}

}  // namespace hcl
