#include "jobspec/read/variables.hpp"

#include <fmt/core.h>

#include "jobspec/hcl/lexer.hpp"
#include "jobspec/hcl/parse.hpp"
#include "jobspec/hcl/type_expression.hpp"
#include "jobspec/read/block_fields.hpp"
#include "jobspec/read/parsed_file.hpp"
#include "jobspec/read/source.hpp"
#include "jobspec/support/unicode.hpp"

namespace jobspec {
namespace {

using hcl::Value;

struct Variable {
  Span span;
  hcl::Type type;
  bool takes_expression = false;  // Whether text from -var is HCL, or just a string.
  bool is_set = false;
};

class VariableResolver {
 public:
  VariableResolver(hcl::Budget& budget, Diagnostics& diagnostics)
      : budget_(budget), diagnostics_(diagnostics), constants_(budget, diagnostics) {}

  void declare_all(const hcl::Body& body) {
    for (const hcl::Statement& block : body) {
      if (is_block_named(block, "variable")) declare_block(block);
      if (!is_block_named(block, "variables")) continue;
      for (const hcl::Statement* attribute : free_attributes(block, constants_)) {
        declare(attribute->name, attribute->name_span, nullptr, find_value(*attribute));
      }
    }
  }

  void assign_environment(const std::vector<std::string>& environment) {
    constexpr std::string_view prefix = "NOMAD_VAR_";
    for (const std::string& entry : environment) {
      const std::size_t sign = entry.find('=');
      if (!entry.starts_with(prefix) || sign == std::string::npos) continue;
      const std::string name = entry.substr(prefix.size(), sign - prefix.size());
      if (variables_.contains(name))
        assign_text(name, entry.substr(0, sign), entry.substr(sign + 1));
    }
  }

  void assign_file(const std::string& path) {
    std::optional<std::string> bytes = load_bytes(path, diagnostics_);
    std::optional<ParsedFile> file;
    if (bytes) {
      file = parse_file(source_name(path), std::move(*bytes), Purpose::variables, budget_,
                        diagnostics_);
    }
    if (!file) {
      // It may have been meant to set any of them.
      for (auto& entry : variables_) entry.second.is_set = true;
      return;
    }
    for (const hcl::Statement& statement : file->body) {
      if (!statement.value) {
        constants_.report(statement.name_span, "a variable file holds only lines of name = value");
      } else if (require_declared(statement.name, statement.name_span)) {
        assign(statement.name, *statement.value);
      }
    }
  }

  void assign_flag(const std::string& flag) {
    const std::size_t sign = flag.find('=');
    const std::string name = flag.substr(0, sign);
    const Span span = whole_file("-var " + name);
    if (sign == std::string::npos) {
      constants_.report(span, "this has no value", "write -var name=value");
    } else if (require_declared(name, span)) {
      assign_text(name, span.source->name, flag.substr(sign + 1));
    }
  }

  hcl::Entries finish() {
    for (const auto& [name, variable] : variables_) {
      if (variable.is_set) continue;
      constants_.report(
          variable.span, fmt::format("variable {} has no value", hcl::quote(name)),
          fmt::format("give it a default, or pass -var {0}=… or set NOMAD_VAR_{0}", name));
    }
    return std::move(values_);
  }

 private:
  static const hcl::Expression* find_value(const hcl::Statement& attribute) {
    return attribute.value ? &*attribute.value : nullptr;
  }

  void declare_block(const hcl::Statement& block) {
    if (block.labels.size() != 1) {
      constants_.report(block.name_span, "a variable block needs one label: its name",
                        "write variable \"name\" { … }");
      return;
    }
    check_fields(block, {"type", "default", "description"}, {"validation"}, constants_);
    if (const hcl::Expression* description = find_attribute(block, "description")) {
      static_cast<void>(constants_.evaluate_string(*description));
    }
    declare(block.labels.front().text, block.labels.front().span, find_attribute(block, "type"),
            find_attribute(block, "default"));
  }

  void declare(const std::string& name, const Span& span, const hcl::Expression* type,
               const hcl::Expression* fallback) {
    const auto [entry, is_new] = variables_.try_emplace(name, Variable{span});
    if (!is_new) {
      constants_.report(span, fmt::format("variable {} is declared twice", hcl::quote(name)));
      return;
    }
    if (name.empty() || hcl::name_length(name) != name.size()) {
      constants_.report(span, fmt::format("{} cannot be a variable's name", hcl::quote(name)),
                        "start with a letter or _, and go on with letters, digits, _ and -");
    }
    Variable& variable = entry->second;
    values_[name] = Value::invalid();
    if (type != nullptr) variable.type = type_of(*type);
    if (fallback != nullptr) assign(name, *fallback);

    // With no type, the default shows what is meant.
    const Value& value = values_[name];
    const Value::Kind kind = variable.type.kind.value_or(value.kind());
    variable.takes_expression =
        kind == Value::Kind::null || (kind >= Value::Kind::tuple && kind <= Value::Kind::map);
    if (kind >= Value::Kind::boolean && kind <= Value::Kind::string) variable.type.kind = kind;
  }

  hcl::Type type_of(const hcl::Expression& type) {
    try {
      if (!type.value.is_invalid()) return hcl::read_type(type, hcl::AnyType::refused);
    } catch (const hcl::ValueError& error) {
      constants_.report(type.span, error.what());
    }
    return {};
  }

  bool require_declared(const std::string& name, const Span& span) {
    if (variables_.contains(name)) return true;
    constants_.report(span,
                      fmt::format("the jobspec declares no variable named {}", hcl::quote(name)),
                      constants_.suggest(name, values_));
    return false;
  }

  void assign_text(const std::string& name, const std::string& origin, std::string text) {
    const auto source = std::make_shared<const Source>(Source{origin, std::move(text)});
    const hcl::Input input = hcl::whole(source);
    if (find_invalid_utf8(source->text)) {
      const Value invalid = constants_.report(whole_file(origin), "this value is not UTF-8 text");
      assign(name, hcl::literal(invalid, input.origin));
    } else if (variables_.at(name).takes_expression) {
      assign(name, hcl::parse_expression(input, budget_, diagnostics_));
    } else {
      assign(name, hcl::literal(Value::string(normalized(source->text)), input.origin));
    }
  }

  void assign(const std::string& name, const hcl::Expression& expression) {
    Variable& variable = variables_.at(name);
    variable.is_set = true;
    try {
      values_[name] = hcl::convert(constants_.evaluate(expression), variable.type);
    } catch (const hcl::ValueError& error) {
      values_[name] = constants_.report(
          expression.span,
          fmt::format("this does not suit variable {}: {}", hcl::quote(name), error.what()));
    }
  }

  hcl::Budget& budget_;
  Diagnostics& diagnostics_;
  hcl::Evaluator constants_;
  std::map<std::string, Variable> variables_;
  hcl::Entries values_;
};

void apply_validation(const hcl::Statement& rule, const std::string& name,
                      hcl::Evaluator& evaluator) {
  check_fields(rule, {"condition", "error_message"}, {}, evaluator);
  const hcl::Expression* condition = require_attribute(rule, "condition", evaluator);
  const hcl::Expression* message = require_attribute(rule, "error_message", evaluator);
  if (condition == nullptr || message == nullptr) return;
  if (evaluator.evaluate_condition(*condition).value_or(true)) return;
  evaluator.report(condition->span,
                   fmt::format("the value of variable {} is not valid: {}", hcl::quote(name),
                               evaluator.evaluate_string(*message).value_or("")));
}

}  // namespace

hcl::Entries resolve_variables(const hcl::Body& body, const ReadOptions& options,
                               hcl::Budget& budget, Diagnostics& diagnostics) {
  VariableResolver resolver(budget, diagnostics);
  resolver.declare_all(body);
  resolver.assign_environment(options.environment);
  for (const std::string& path : options.var_files) resolver.assign_file(path);
  for (const std::string& flag : options.vars) resolver.assign_flag(flag);
  return resolver.finish();
}

void validate_variables(const hcl::Body& body, const hcl::Entries& variables,
                        hcl::Evaluator& evaluator) {
  for (const hcl::Statement& block : body) {
    if (!is_block_named(block, "variable") || block.labels.size() != 1) continue;
    const std::string& name = block.labels.front().text;
    if (variables.at(name).is_invalid()) continue;
    for (const hcl::Statement& rule : block.body) {
      if (is_block_named(rule, "validation")) apply_validation(rule, name, evaluator);
    }
  }
}

}  // namespace jobspec
