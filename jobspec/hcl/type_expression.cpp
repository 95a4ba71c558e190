#include "jobspec/hcl/type_expression.hpp"

#include <fmt/core.h>

namespace hcl {
namespace {

[[noreturn]] void throw_not_a_type(const Expression& expression) {
  if (expression.value.is(Value::Kind::string))
    throw ValueError("a type is written without quotes");
  throw ValueError(
      fmt::format("{} is not a type: use string, number, bool, list(T), set(T), map(T), "
                  "tuple([T, …]) or object({{ name = T, … }})",
                  quote(expression.written)));
}

Type read_type_keyword(const Expression& keyword, AnyType any) {
  if (keyword.name == "string") return {Value::Kind::string};
  if (keyword.name == "number") return {Value::Kind::number};
  if (keyword.name == "bool") return {Value::Kind::boolean};
  if (keyword.name != "any") throw_not_a_type(keyword);
  if (any == AnyType::refused) {
    throw ValueError("a variable's type cannot hold \"any\": leave the type out instead");
  }
  return {};
}

Type read_object_type(const Expression& attributes, AnyType any) {
  Type type{Value::Kind::object};
  for (std::size_t index = 0; index < attributes.operands.size(); index += 2) {
    const Value& name = attributes.operands[index].value;
    if (!name.is(Value::Kind::string))
      throw ValueError("an attribute of a type needs a plain name");
    type.names.push_back(name.as_string());
    type.elements.push_back(read_type(attributes.operands[index + 1], any));
  }
  return type;
}

}  // namespace

Type read_type(const Expression& expression, AnyType any) {
  if (expression.kind == Expression::Kind::name) return read_type_keyword(expression, any);
  if (expression.kind != Expression::Kind::call || expression.operands.size() != 1) {
    throw_not_a_type(expression);
  }
  const Expression& argument = expression.operands.front();
  if (expression.name == "list") return {Value::Kind::list, {read_type(argument, any)}};
  if (expression.name == "set") return {Value::Kind::set, {read_type(argument, any)}};
  if (expression.name == "map") return {Value::Kind::map, {read_type(argument, any)}};
  if (expression.name == "object" && argument.kind == Expression::Kind::object) {
    return read_object_type(argument, any);
  }
  if (expression.name != "tuple" || argument.kind != Expression::Kind::tuple) {
    throw_not_a_type(expression);
  }
  Type tuple{Value::Kind::tuple};
  for (const Expression& item : argument.operands) tuple.elements.push_back(read_type(item, any));
  return tuple;
}

}  // namespace hcl
