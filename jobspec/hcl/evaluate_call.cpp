#include <fmt/core.h>

#include "jobspec/hcl/evaluator.hpp"
#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/hcl/type_expression.hpp"
#include "jobspec/support/text.hpp"

namespace hcl {
namespace {

// Terraform's functions that people reach for, and how a jobspec says the same.
std::string_view terraform_advice(std::string_view name) {
  if (name == "tostring") return "write convert(x, string)";
  if (name == "tonumber") return "write convert(x, number)";
  if (name == "tobool") return "write convert(x, bool)";
  if (name == "tolist") return "write convert(x, list(any))";
  if (name == "toset") return "write convert(x, set(any))";
  if (name == "tomap") return "write convert(x, map(any))";
  if (name == "regex") return "regex_replace() can pick out a match";
  if (name == "templatefile") return "read the file with file(), in a template block";
  if (name == "uuid") return "write uuidv4()";
  return {};
}

std::string unknown_function_hint(std::string_view name) {
  if (const std::string_view advice = terraform_advice(name); !advice.empty()) {
    return fmt::format("it is Terraform's; {}", advice);
  }
  return jobspec::did_you_mean(name, function_names());
}

void require_argument_count(std::string_view name, std::size_t count, std::size_t least,
                            std::size_t most) {
  if (count >= least && count <= most) return;
  std::string wanted = std::to_string(least);
  if (most > least) wanted += most == any_number ? " or more" : fmt::format(" to {}", most);
  throw ValueError(
      fmt::format("{}() takes {} argument{}, not {}", name, wanted, most == 1 ? "" : "s", count));
}

void expand_last(Items& arguments) {
  const Value last = arguments.back();
  if (!last.is_sequence()) throw_mismatch("a list before \"...\"", last);
  arguments.pop_back();
  arguments.insert(arguments.end(), last.items().begin(), last.items().end());
}

}  // namespace

Value Evaluator::evaluate_call(const Expression& call) {
  if (files_ == nullptr) {
    return report(call.span, "a variable's value must be a constant, so it cannot call a function",
                  "a local can");
  }
  const bool takes_expressions = call.name == "try" || call.name == "convert" || call.name == "can";
  if (!takes_expressions) return call_function(call);
  if (call.has_ellipsis) throw ValueError(fmt::format("{}() cannot expand an argument", call.name));
  if (call.name == "try") return evaluate_try(call);
  if (call.name == "convert") return evaluate_convert(call);
  require_argument_count(call.name, call.operands.size(), 1, 1);
  return Value::boolean(!evaluate_quietly(call.operands.front()).is_invalid());
}

// When every argument fails, the last one's mistake is the one reported.
Value Evaluator::evaluate_try(const Expression& call) {
  require_argument_count(call.name, call.operands.size(), 1, any_number);
  for (std::size_t index = 0; index + 1 < call.operands.size(); ++index) {
    if (Value value = evaluate_quietly(call.operands[index]); !value.is_invalid()) return value;
  }
  return evaluate(call.operands.back());
}

Value Evaluator::evaluate_convert(const Expression& call) {
  require_argument_count(call.name, call.operands.size(), 2, 2);
  const Value value = evaluate(call.operands.front());
  const Expression& type = call.operands.back();
  budget_.spend((value.size() * type.height + type.written.size() * cost::byte_examined) *
                cost::byte_examined);
  Value converted = convert(value, read_type(type, AnyType::allowed));
  budget_.spend(converted.size());
  return converted;
}

Value Evaluator::call_function(const Expression& call) {
  Items arguments = evaluate_all(call.operands);
  const Function* function = find_function(call.name);
  if (function == nullptr) {
    budget_.spend(cost::mistake * 8);
    return report(call.span, fmt::format("there is no function named {}", quote(call.name)),
                  unknown_function_hint(call.name));
  }
  std::size_t size = 0;
  for (const Value& argument : arguments) {
    if (argument.is_invalid()) return argument;
    size += argument.size();
  }
  const bool is_by_size = function->charge == Charge::by_size;
  if (is_by_size || call.has_ellipsis) budget_.spend(size * cost::byte_examined);
  if (call.has_ellipsis) expand_last(arguments);
  require_argument_count(call.name, arguments.size(), function->least, function->most);

  Call context(std::move(arguments), budget_, *files_);
  try {
    Value result = function->run(context);
    if (is_by_size) budget_.spend(result.size() * cost::byte_examined);
    return result;
  } catch (const ArgumentError& error) {
    budget_.spend(cost::mistake);
    return report(call.operands[std::min(error.index, call.operands.size() - 1)].span,
                  fmt::format("argument {} of {}(): {}", error.index + 1, call.name, error.what()));
  } catch (const LimitExceeded&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw ValueError(fmt::format("{}(): {}", call.name, error.what()));
  }
}

}  // namespace hcl
