#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "templates/function.hpp"
#include "templates/templates.hpp"
#include "templates/value.hpp"

// A parsed template. It points into its source.
namespace templates {

struct Pipeline;

// One operand, and the fields that are then taken from it: $service.Node.Address
struct Term {
  enum class Kind { constant, dot, variable, function, parentheses };

  Kind kind = Kind::constant;
  std::size_t offset = 0;
  Value constant;
  std::string_view variable;
  const Function* function = nullptr;
  std::unique_ptr<Pipeline> inner;
  std::vector<std::string_view> fields;
};

// One value, or a function and its arguments.
using Command = std::vector<Term>;

struct Pipeline {
  std::vector<std::string_view> variables;
  bool declares = false;  // With := and not =.
  std::vector<Command> commands;
};

struct Statement;
using Body = std::vector<Statement>;

struct Branch {
  Pipeline condition;
  Body body;
};

struct Statement {
  enum class Kind { text, print, if_block, with_block, range_block, call, break_loop, next_turn };

  Kind kind = Kind::text;
  std::size_t offset = 0;
  std::string text;              // Or the name of the template to call.
  Pipeline pipeline;             // To print, or to pass to that template.
  std::vector<Branch> branches;  // A block's first, and one for each `else if` or `else with`.
  Body otherwise;
};

struct Program {
  Body main;
  std::map<std::string, Body> definitions;
};

// Throws a PlacedFailure.
[[nodiscard]] Program parse(std::string_view source, const Options& options, Library library);

// Throws a PlacedFailure.
[[nodiscard]] std::string evaluate(const Program& program, Session& session, const Value& dot);

}  // namespace templates
