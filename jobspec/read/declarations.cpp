#include "jobspec/read/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/hcl/parse.hpp"

namespace jobspec {
namespace {

using hcl::Body;
using hcl::Expression;
using hcl::Statement;

class Declarations {
 public:
  Declarations(hcl::Budget& budget, Diagnostics& diagnostics)
      : budget_(budget), diagnostics_(diagnostics) {}

  void add(Body& body, Statement attribute) {
    if (attribute.name != "variable" && attribute.name != "variables" &&
        attribute.name != "locals") {
      body.push_back(std::move(attribute));
      return;
    }
    for (Statement& block : blocks_of(std::move(attribute))) {
      if (block.name != "variable") {
        body.push_back(std::move(block));
        continue;
      }
      for (Statement& named : block.body) {
        for (Statement& variable : blocks_of(std::move(named))) {
          body.push_back(variable_block(std::move(variable)));
        }
      }
    }
  }

 private:
  Body blocks_of(Statement attribute) {
    Body blocks;
    if (!attribute.value || !holds_objects(*attribute.value)) {
      budget_.spend(hcl::cost::mistake, attribute.name_span);
      diagnostics_.push_back(
          {attribute.name_span, fmt::format("{} must be a table", hcl::quote(attribute.name)),
           "write [variable.NAME] and default = …, or [variables] and NAME = …"});
      return blocks;
    }
    for (Expression& object : objects_of(std::move(*attribute.value))) {
      budget_.spend(attribute.name.size(), attribute.name_span);
      blocks.push_back(
          {attribute.name, attribute.name_span, {}, {}, attributes_of(std::move(object))});
    }
    return blocks;
  }

  Statement variable_block(Statement named) {
    Statement block{"variable", named.name_span, {}, {{named.name, named.name_span}}};
    for (Statement& field : named.body) {
      if (field.name == "validation") {
        add_validations(block.body, std::move(field));
        continue;
      }
      if (field.name == "type") read_as_expression(field, budget_, diagnostics_);
      block.body.push_back(std::move(field));
    }
    return block;
  }

  void add_validations(Body& body, Statement rules) {
    for (Statement& rule : blocks_of(std::move(rules))) {
      for (Statement& field : rule.body) {
        if (field.name == "condition") read_as_expression(field, budget_, diagnostics_);
      }
      body.push_back(std::move(rule));
    }
  }

  hcl::Budget& budget_;
  Diagnostics& diagnostics_;
};

bool is_object_expression(const Expression& value) {
  return value.kind == Expression::Kind::object;
}

}  // namespace

Body attributes_of(Expression object) {
  Body body;
  body.reserve(object.operands.size() / 2);
  for (std::size_t index = 0; index < object.operands.size(); index += 2) {
    const Expression& key = object.operands[index];
    const bool is_plain = key.value.is(hcl::Value::Kind::string);
    body.push_back({is_plain ? key.value.as_string() : std::string(key.written), key.span,
                    std::move(object.operands[index + 1])});
  }
  return body;
}

Body with_declaration_blocks(Body attributes, hcl::Budget& budget, Diagnostics& diagnostics) {
  Declarations declarations(budget, diagnostics);
  Body body;
  for (Statement& attribute : attributes) declarations.add(body, std::move(attribute));
  return body;
}

bool holds_objects(const Expression& value) {
  return is_object_expression(value) ||
         (value.kind == Expression::Kind::tuple &&
          std::all_of(value.operands.begin(), value.operands.end(), is_object_expression));
}

std::vector<Expression> objects_of(Expression value) {
  if (!is_object_expression(value)) return std::move(value.operands);
  std::vector<Expression> objects;
  objects.push_back(std::move(value));
  return objects;
}

void read_as_expression(Statement& field, hcl::Budget& budget, Diagnostics& diagnostics) {
  if (!field.value || !field.value->value.is(hcl::Value::Kind::string)) return;
  field.value =
      hcl::parse_expression({field.value->written, field.value->span, false}, budget, diagnostics);
}

}  // namespace jobspec
