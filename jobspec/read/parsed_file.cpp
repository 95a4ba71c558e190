#include "jobspec/read/parsed_file.hpp"

#include <fmt/core.h>

#include "jobspec/hcl/parse.hpp"
#include "jobspec/read/source.hpp"

namespace jobspec {
namespace {

using hcl::Body;
using hcl::Expression;
using hcl::Statement;

Body attributes_of(Expression object) {
  Body body;
  for (std::size_t index = 0; index < object.operands.size(); index += 2) {
    const Expression& key = object.operands[index];
    const bool is_plain = key.value.is(hcl::Value::Kind::string);
    body.push_back({is_plain ? key.value.as_string() : std::string(key.written), key.span,
                    std::move(object.operands[index + 1])});
  }
  return body;
}

// Turns TOML's tables of variables and locals into the blocks that HCL would have.
class TomlDeclarations {
 public:
  TomlDeclarations(hcl::Budget& budget, Diagnostics& diagnostics)
      : budget_(budget), diagnostics_(diagnostics) {}

  Body rewrite(Body attributes) {
    Body body;
    for (Statement& attribute : attributes) {
      if (attribute.name == "variable") {
        for (Statement& each : members_of(attribute)) body.push_back(variable_block(each));
      } else if (attribute.name == "variables" || attribute.name == "locals") {
        body.push_back({attribute.name, attribute.name_span, {}, {}, members_of(attribute)});
      } else {
        body.push_back(std::move(attribute));
      }
    }
    return body;
  }

 private:
  Body members_of(Statement& attribute) {
    if (attribute.value && attribute.value->kind == Expression::Kind::object) {
      return attributes_of(std::move(*attribute.value));
    }
    budget_.spend(hcl::cost::mistake, attribute.name_span);
    diagnostics_.push_back({attribute.name_span,
                            fmt::format("\"{}\" must be a table", attribute.name),
                            "write [variable.NAME] and default = …, or [variables] and NAME = …"});
    return {};
  }

  Statement variable_block(Statement& variable) {
    Statement block{"variable", variable.name_span, {}, {{variable.name, variable.name_span}}};
    for (Statement& field : members_of(variable)) {
      if (field.name == "type") read_as_expression(field);
      if (field.name != "validation") {
        block.body.push_back(std::move(field));
      } else if (field.value && field.value->kind == Expression::Kind::tuple) {
        for (Expression& rule : field.value->operands) {
          block.body.push_back(validation_block({field.name, rule.span, std::move(rule)}));
        }
      } else {
        block.body.push_back(validation_block(std::move(field)));
      }
    }
    return block;
  }

  Statement validation_block(Statement rule) {
    Statement block{rule.name, rule.name_span, {}, {}, members_of(rule)};
    for (Statement& field : block.body) {
      if (field.name == "condition") read_as_expression(field);
    }
    return block;
  }

  // A type or a condition is written as a string, and needs no ${…} around it.
  void read_as_expression(Statement& field) {
    if (!field.value || !field.value->value.is(hcl::Value::Kind::string)) return;
    field.value = hcl::parse_expression({field.value->written, field.value->span, false}, budget_,
                                        diagnostics_);
  }

  hcl::Budget& budget_;
  Diagnostics& diagnostics_;
};

// TOML's strings have the same line ends however the file was saved.
std::shared_ptr<const Source> without_carriage_returns(std::shared_ptr<const Source> source) {
  if (source->text.find('\r') == std::string::npos) return source;
  std::string text;
  for (const char c : source->text) {
    if (c == '\n' && text.ends_with('\r')) text.pop_back();
    text += c;
  }
  return std::make_shared<const Source>(Source{source->name, std::move(text)});
}

std::optional<Body> parse_syntax(ParsedFile& file, hcl::Budget& budget, Diagnostics& diagnostics) {
  if (file.syntax == Syntax::hcl) {
    return hcl::parse_body(hcl::whole(file.source), budget, diagnostics);
  }
  file.source = without_carriage_returns(file.source);
  std::optional<Expression> root =
      file.syntax == Syntax::toml ? parse_toml(file.source, *file.strings, budget, diagnostics)
                                  : hcl::parse_json(hcl::whole(file.source), budget, diagnostics);
  if (!root) return std::nullopt;
  if (root->kind == Expression::Kind::object) return attributes_of(std::move(*root));
  diagnostics.push_back({root->span, "this file must hold one JSON object"});
  return std::nullopt;
}

}  // namespace

std::optional<ParsedFile> parse_file(const std::string& name, std::string bytes, Purpose purpose,
                                     hcl::Budget& budget, Diagnostics& diagnostics) {
  ParsedFile file{.source = decode_source(name, std::move(bytes), diagnostics)};
  if (!file.source) return std::nullopt;
  const std::optional<Syntax> syntax = choose_syntax(file.source, purpose, diagnostics);
  if (!syntax) return std::nullopt;
  file.syntax = *syntax;
  std::optional<Body> body = parse_syntax(file, budget, diagnostics);
  if (!body) return std::nullopt;
  file.body = std::move(*body);
  if (file.syntax == Syntax::toml && purpose == Purpose::jobspec) {
    file.body = TomlDeclarations(budget, diagnostics).rewrite(std::move(file.body));
  }
  return file;
}

}  // namespace jobspec
