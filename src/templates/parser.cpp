#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "templates/characters.hpp"
#include "templates/format.hpp"
#include "templates/lexer.hpp"
#include "templates/literals.hpp"
#include "templates/syntax.hpp"

namespace templates {
namespace {

Value number_constant(std::string_view text) {
  if (const auto integer = read_integer(text)) return *integer;
  std::string digits(text);
  std::erase(digits, '_');
  const auto real = read_real(digits);
  if (real && text.find_first_of(".eE") != std::string::npos) return *real;
  throw Failure("bad number " + go_quoted(text));
}

Value quoted_constant(std::string_view literal) {
  std::string text = unquote(literal);
  if (literal.front() != '\'') return text;
  if (count_characters(text) != 1) throw Failure("a character constant must hold one character");
  return Integer{jobspec::first_character(text).code};
}

bool is_blank_body(const Body& body) {
  return std::ranges::all_of(body, [](const Statement& statement) {
    return statement.kind == Statement::Kind::text && jobspec::trim_start(statement.text).empty();
  });
}

// The variables that may be used here.
class Scope {
 public:
  void declare(std::string_view name) {
    if (names_.insert(name).second) order_.push_back(name);
  }
  void require(std::string_view name) const {
    if (!names_.contains(name)) throw Failure("undefined variable " + go_quoted(name));
  }

  [[nodiscard]] std::size_t mark() const { return order_.size(); }
  void forget_since(std::size_t mark) {
    for (; order_.size() > mark; order_.pop_back()) names_.erase(order_.back());
  }

 private:
  std::set<std::string_view> names_{"$"};
  std::vector<std::string_view> order_;
};

class Parser {
 public:
  Parser(std::vector<Token> tokens, Library library)
      : tokens_(std::move(tokens)), library_(library) {}

  Program run() try {
    program_.main = read_body();
    if (peek().kind != Token::Kind::end) {
      take();
      throw Failure(fmt::format("unexpected {}: no block is open", go_quoted(take().text)));
    }
    return std::move(program_);
  } catch (const Failure& failure) {
    throw PlacedFailure(last_offset_, failure.what());
  }

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] bool sees(std::string_view text, std::size_t ahead = 0) const {
    const Token& token = peek(ahead);
    return (token.kind == Token::Kind::word || token.kind == Token::Kind::symbol) &&
           token.text == text;
  }
  const Token& take() {
    const Token& token = peek();
    last_offset_ = token.offset;
    ++next_;
    return token;
  }
  bool skip(std::string_view text) {
    if (!sees(text)) return false;
    take();
    return true;
  }
  [[noreturn]] void unexpected() { throw Failure("unexpected " + go_quoted(take().text)); }
  void expect_close() {
    if (peek().kind != Token::Kind::close) unexpected();
    take();
  }

  // Stops before an `else` or an `end` action.
  Body read_body() {
    check_nesting(++depth_);
    Body body;
    while (peek().kind != Token::Kind::end) {
      if (peek().kind == Token::Kind::open && (sees("else", 1) || sees("end", 1))) break;
      const Token& token = take();
      if (token.kind == Token::Kind::text) {
        body.push_back({.offset = token.offset, .text = std::string(token.text)});
      } else if (depth_ == 1 && skip("define")) {
        const std::string name = read_name();
        expect_close();
        read_definition(name, token.offset);
      } else {
        body.push_back(read_action(token.offset));
      }
    }
    --depth_;
    return body;
  }

  bool skip_action(std::string_view keyword) {
    if (peek().kind != Token::Kind::open || !sees(keyword, 1)) return false;
    take();
    take();
    return true;
  }

  void expect_end(std::size_t start) {
    if (peek().kind == Token::Kind::end) throw PlacedFailure(start, "this block has no \"end\"");
    take();
    if (!skip("end")) unexpected();
    expect_close();
  }

  Statement read_action(std::size_t offset) {
    using Kind = Statement::Kind;
    if (skip("if")) return read_block(Kind::if_block, "if", offset);
    if (skip("with")) return read_block(Kind::with_block, "with", offset);
    if (skip("range")) return read_block(Kind::range_block, "range", offset);
    if (sees("template") || sees("block")) return read_call(offset);
    Statement statement{.kind = Kind::print, .offset = offset};
    if (sees("break") || sees("continue")) {
      statement.kind = take().text == "break" ? Kind::break_loop : Kind::next_turn;
      if (loops_ == 0) throw Failure("\"break\" and \"continue\" belong inside a \"range\"");
    } else {
      statement.pipeline = read_pipeline();
    }
    expect_close();
    return statement;
  }

  Statement read_block(Statement::Kind kind, std::string_view keyword, std::size_t offset) {
    const bool is_loop = kind == Statement::Kind::range_block;
    const std::size_t known = variables_.mark();
    Statement block{.kind = kind, .offset = offset};
    bool has_else = false;
    do {
      Pipeline condition = read_pipeline(is_loop);
      expect_close();
      const std::size_t shared = variables_.mark();
      loops_ += is_loop ? 1 : 0;
      block.branches.push_back({std::move(condition), read_body()});
      loops_ -= is_loop ? 1 : 0;
      variables_.forget_since(shared);
      has_else = skip_action("else");
    } while (has_else && !is_loop && skip(keyword));
    if (has_else) {
      expect_close();
      block.otherwise = read_body();
    }
    expect_end(offset);
    variables_.forget_since(known);
    return block;
  }

  Statement read_call(std::size_t offset) {
    const bool defines = take().text == "block";
    Statement call{.kind = Statement::Kind::call, .offset = offset, .text = read_name()};
    if (defines || peek().kind != Token::Kind::close) call.pipeline = read_pipeline();
    expect_close();
    if (defines) read_definition(call.text, offset);
    return call;
  }

  std::string read_name() {
    const Token& token = take();
    if (token.kind != Token::Kind::quoted) throw Failure("expected a template's name in quotes");
    return unquote(token.text);
  }

  void read_definition(const std::string& name, std::size_t offset) {
    Scope outer_variables = std::exchange(variables_, {});
    const int outer_loops = std::exchange(loops_, 0);
    Body body = read_body();
    expect_end(offset);
    variables_ = std::move(outer_variables);
    loops_ = outer_loops;

    Body& defined = program_.definitions[name];
    if (is_blank_body(defined)) {
      defined = std::move(body);
    } else if (!is_blank_body(body)) {
      throw PlacedFailure(offset, fmt::format("template {} is defined twice", go_quoted(name)));
    }
  }

  void read_targets(Pipeline& pipeline, bool allows_two) {
    if (peek().kind != Token::Kind::variable) return;
    const bool has_two = allows_two && sees(",", 1) && peek(2).kind == Token::Kind::variable;
    if (!sees(":=", has_two ? 3 : 1) && !sees("=", has_two ? 3 : 1)) return;
    pipeline.declares = sees(":=", has_two ? 3 : 1);
    do {
      pipeline.variables.push_back(take().text);
      if (!pipeline.declares) variables_.require(pipeline.variables.back());
    } while (take().text == ",");
  }

  [[nodiscard]] bool ends_pipeline() const {
    return peek().kind == Token::Kind::close || sees(")");
  }

  Pipeline read_pipeline(bool allows_two_targets = false) {
    check_nesting(++depth_);
    Pipeline pipeline;
    read_targets(pipeline, allows_two_targets);
    if (ends_pipeline()) throw PlacedFailure(peek().offset, "a value is missing");
    do {
      pipeline.commands.push_back(read_command(!pipeline.commands.empty()));
    } while (skip("|") && !ends_pipeline());
    if (pipeline.declares) {
      for (const std::string_view name : pipeline.variables) variables_.declare(name);
    }
    --depth_;
    return pipeline;
  }

  Command read_command(bool is_piped_to) {
    Command command;
    do {
      if (!command.empty() && !peek().follows_space) unexpected();
      command.push_back(read_term());
    } while (!ends_pipeline() && !sees("|"));
    const Term& head = command.front();
    if (is_piped_to && head.kind == Term::Kind::constant) {
      throw PlacedFailure(head.offset, "only a function can follow \"|\"");
    }
    return command;
  }

  [[nodiscard]] bool sees_attached_field() const {
    return peek().kind == Token::Kind::field && !peek().follows_space;
  }

  Term read_term() {
    Term term{.offset = peek().offset};
    if (peek().kind == Token::Kind::field) {
      term.kind = Term::Kind::dot;
      term.fields.push_back(take().text.substr(1));
    } else if (skip(".")) {
      term.kind = Term::Kind::dot;
      return term;
    } else {
      read_operand(term);
    }
    while (term.kind != Term::Kind::constant && sees_attached_field()) {
      term.fields.push_back(take().text.substr(1));
    }
    return term;
  }

  void read_operand(Term& term) {
    if (skip("(")) {
      term.kind = Term::Kind::parentheses;
      term.inner = std::make_unique<Pipeline>(read_pipeline());
      if (!skip(")")) throw PlacedFailure(term.offset, "unclosed parenthesis");
    } else if (peek().kind == Token::Kind::variable) {
      term.kind = Term::Kind::variable;
      term.variable = take().text;
      variables_.require(term.variable);
    } else if (peek().kind == Token::Kind::number) {
      term.constant = number_constant(take().text);
    } else if (peek().kind == Token::Kind::quoted) {
      term.constant = quoted_constant(take().text);
    } else if (sees("true") || sees("false")) {
      term.constant = take().text == "true";
    } else if (!skip("nil")) {
      term.kind = Term::Kind::function;
      term.function = &read_function();
    }
  }

  const Function& read_function() {
    if (peek().kind != Token::Kind::word) unexpected();
    std::string name(take().text);
    // The methods of `scratch` are functions here, with a dot in their names.
    if (name == "scratch" && sees_attached_field()) name += take().text;
    return find_function(library_, name);
  }

  std::vector<Token> tokens_;
  Library library_;
  std::size_t next_ = 0;
  std::size_t last_offset_ = 0;
  int depth_ = 0;
  int loops_ = 0;
  Scope variables_;
  Program program_;
};

}  // namespace

Program parse(std::string_view source, const Options& options, Library library) {
  return Parser(tokenize(source, options), library).run();
}

}  // namespace templates
