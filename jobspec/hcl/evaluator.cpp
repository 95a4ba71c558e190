#include "jobspec/hcl/evaluator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/hcl/operators.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

// The name under which a splat binds each item. No user can spell it.
constexpr std::string_view splat_item_name = "*";

bool is_fixed_step(const Expression& expression) {
  return expression.kind == Expression::Kind::attribute ||
         (expression.kind == Expression::Kind::index &&
          expression.operands[1].kind == Expression::Kind::literal);
}

std::string run_time_hint(const Items& operands) {
  const auto is_run_time_text = [](const Value& value) {
    return value.is(Value::Kind::string) && value.as_string().starts_with("${");
  };
  if (std::none_of(operands.begin(), operands.end(), is_run_time_text)) return {};
  return "a name that is not var.NAME or local.NAME is only text until the task runs";
}

Value grouped(std::map<std::string, Items>& groups, bool keeps_all) {
  Entries entries;
  for (auto& [key, items] : groups) {
    entries.emplace(key, keeps_all ? Value::tuple(std::move(items)) : items.front());
  }
  return Value::object(std::move(entries));
}

}  // namespace

Value Evaluator::evaluate(const Expression& expression) {
  try {
    budget_.spend(cost::step);
    return dispatch(expression);
  } catch (const ValueError& error) {
    budget_.spend(cost::mistake, expression.span);
    return report(expression.span, error.what());
  } catch (LimitExceeded& limit) {
    if (!limit.span.source) limit.span = expression.span;
    throw;
  }
}

Value Evaluator::dispatch(const Expression& expression) {
  if (is_unknown_name(expression)) {
    budget_.spend(expression.written.size());
    const bool has_braces = expression.kind == Expression::Kind::interpolation;
    return Value::string(has_braces ? std::string(expression.written)
                                    : fmt::format("${{{}}}", expression.written));
  }
  switch (expression.kind) {
    case Expression::Kind::literal: break;
    case Expression::Kind::name: return evaluate_name(expression);
    case Expression::Kind::attribute:
    case Expression::Kind::index: return evaluate_step(expression);
    case Expression::Kind::splat: return evaluate_splat(expression);
    case Expression::Kind::splat_item: return *find_binding(splat_item_name);
    case Expression::Kind::tuple: return Value::tuple(evaluate_all(expression.operands));
    case Expression::Kind::object: return evaluate_object(expression);
    case Expression::Kind::call: return evaluate_call(expression);
    case Expression::Kind::unary:
    case Expression::Kind::binary: return evaluate_operator(expression);
    case Expression::Kind::conditional: return evaluate_conditional(expression);
    case Expression::Kind::for_tuple:
    case Expression::Kind::for_object: return evaluate_for(expression);
    case Expression::Kind::parentheses:
    case Expression::Kind::interpolation: return evaluate(expression.operands.front());
    case Expression::Kind::text: return evaluate_text(expression);
    case Expression::Kind::joined: return evaluate_joined(expression);
  }
  return expression.value;
}

Value Evaluator::evaluate_quietly(const Expression& expression) {
  const bool was_quiet = std::exchange(is_quiet_, true);
  Value value = evaluate(expression);
  is_quiet_ = was_quiet;
  return value;
}

Items Evaluator::evaluate_all(const std::vector<Expression>& expressions) {
  Items values;
  values.reserve(expressions.size());
  for (const Expression& expression : expressions) values.push_back(evaluate(expression));
  return values;
}

std::optional<std::string> Evaluator::evaluate_string(const Expression& expression) {
  const Value value = evaluate(expression);
  if (value.is_invalid()) return std::nullopt;
  if (value.is_null() || value.is_sequence() || value.is_mapping()) {
    report(expression.span, fmt::format("expected a string, found {}", describe(value.kind())),
           value.is_null() ? "" : "join() or jsonencode() can make text of it");
    return std::nullopt;
  }
  std::string text = to_string(value);
  budget_.spend(text.size() * cost::byte_examined, expression.span);
  return text;
}

std::optional<bool> Evaluator::evaluate_condition(const Expression& expression) {
  const Value value = evaluate(expression);
  if (value.is_invalid()) return std::nullopt;
  try {
    return to_boolean(value);
  } catch (const ValueError& error) {
    budget_.spend(cost::mistake, expression.span);
    report(expression.span, fmt::format("this condition is not usable: {}", error.what()),
           run_time_hint({value}));
    return std::nullopt;
  }
}

bool Evaluator::for_each(const Expression& collection,
                         const std::function<bool(const Value&, const Value&)>& visit) {
  const Value whole = evaluate(collection);
  if (whole.is_mapping()) {
    return std::all_of(whole.entries().begin(), whole.entries().end(), [&](const auto& entry) {
      budget_.spend(cost::step + entry.first.size(), collection.span);
      return visit(Value::string(entry.first), entry.second);
    });
  }
  if (whole.is_sequence()) {
    Number index = 0;
    return std::all_of(whole.items().begin(), whole.items().end(), [&](const Value& item) {
      budget_.spend(cost::step, collection.span);
      return visit(whole.is(Value::Kind::set) ? item : Value::number(index++), item);
    });
  }
  if (!whole.is_invalid()) {
    report(
        collection.span,
        fmt::format("expected a list or an object to loop over, found {}", describe(whole.kind())),
        run_time_hint({whole}));
  }
  return false;
}

Value Evaluator::report(const Span& span, std::string message, std::string hint) {
  budget_.spend(is_quiet_ ? cost::node : cost::mistake, span);
  if (!is_quiet_) diagnostics_.push_back({span, std::move(message), std::move(hint)});
  return Value::invalid();
}

std::string Evaluator::suggest(std::string_view word, const Entries& entries) {
  constexpr std::size_t most_candidates = 2000;
  if (is_quiet_ || entries.size() > most_candidates) return {};
  std::vector<std::string> names;
  for (const auto& entry : entries) {
    const std::size_t compared = std::min(word.size(), cost::step) * entry.first.size();
    budget_.spend(cost::step + compared * cost::byte_examined);
    names.push_back(entry.first);
  }
  return jobspec::did_you_mean(word, names);
}

const Value* Evaluator::find_binding(std::string_view name) {
  budget_.spend(bindings_.size() * name.size());
  const auto found = std::find_if(bindings_.rbegin(), bindings_.rend(),
                                  [name](const auto& binding) { return binding.first == name; });
  return found != bindings_.rend() ? &found->second : nullptr;
}

const Namespace* Evaluator::find_namespace(const Expression& expression) {
  if (expression.kind != Expression::Kind::name) return nullptr;
  for (const Namespace& space : namespaces_) {
    if (space.prefix == expression.name) return find_binding(space.prefix) ? nullptr : &space;
  }
  return nullptr;
}

bool Evaluator::is_unknown_name(const Expression& expression) {
  const Expression* root = &expression;
  if (root->kind == Expression::Kind::interpolation) root = &root->operands.front();
  for (; is_fixed_step(*root); root = &root->operands.front()) budget_.spend(1);
  return files_ != nullptr && root->kind == Expression::Kind::name && !find_namespace(*root) &&
         !find_binding(root->name);
}

Value Evaluator::evaluate_name(const Expression& name) {
  if (const Value* bound = find_binding(name.name)) return *bound;
  if (const Namespace* space = find_namespace(name)) {
    Value all = Value::object(*space->entries);
    budget_.spend(all.size() + space->entries->size() * cost::node);
    return all;
  }
  return report(
      name.span,
      fmt::format("a variable's value must be a constant, so it cannot use {}", quote(name.name)),
      "text needs double quotes; a local can use other names");
}

Value Evaluator::evaluate_step(const Expression& step) {
  const Expression& object = step.operands.front();
  const Namespace* space = find_namespace(object);
  const Value collection = space ? Value() : evaluate(object);
  const bool is_attribute = step.kind == Expression::Kind::attribute;
  const Value key =
      is_attribute ? Value::string(std::string(step.name)) : evaluate(step.operands.back());
  if (collection.is_invalid() || key.is_invalid()) return Value::invalid();
  budget_.spend(key.size());

  if (!space && !collection.is_mapping()) {
    if (!is_attribute) return apply_index(collection, key);
    return report(
        step.span,
        fmt::format("{} has no attribute {}", describe(collection.kind()), quote(step.name)),
        collection.is_sequence() ? "pick an item with [0], or all with [*]" : "");
  }
  const Entries& entries = space ? *space->entries : collection.entries();
  const std::string name = to_string(key);
  if (const auto found = entries.find(name); found != entries.end()) return found->second;
  return report(step.span,
                space ? fmt::format("there is no {} named {}", space->noun, quote(name))
                      : fmt::format("there is no {} in this object", quote(name)),
                suggest(name, entries));
}

Value Evaluator::evaluate_splat(const Expression& splat) {
  Value source = evaluate(splat.operands.front());
  if (source.is_null()) return Value::tuple({});
  if (!source.is_sequence()) source = Value::tuple({source});
  if (source.is_invalid()) return source;
  Items results;
  for (const Value& item : source.items()) {
    const Binding each(*this, splat_item_name, item);
    results.push_back(evaluate(splat.operands.back()));
    if (results.back().is_invalid()) break;
  }
  return source.is(Value::Kind::tuple) ? Value::tuple(std::move(results))
                                       : Value::list(std::move(results));
}

Value Evaluator::evaluate_object(const Expression& object) {
  Entries entries;
  bool is_valid = true;
  for (std::size_t index = 0; index < object.operands.size(); index += 2) {
    budget_.spend(cost::step);
    std::optional<std::string> key = evaluate_string(object.operands[index]);
    Value value = evaluate(object.operands[index + 1]);
    is_valid = is_valid && key && !value.is_invalid();
    if (key) entries.insert_or_assign(std::move(*key), std::move(value));
  }
  return is_valid ? Value::object(std::move(entries)) : Value::invalid();
}

Value Evaluator::evaluate_operator(const Expression& operation) {
  const Items operands = evaluate_all(operation.operands);
  const Value& left = operands.front();
  const Value& right = operands.back();
  if (left.is_invalid() || right.is_invalid()) return Value::invalid();
  const bool is_equality = operation.name == "==" || operation.name == "!=";
  budget_.spend(is_equality ? std::min(left.size(), right.size())
                            : (left.size() + right.size()) * 2);
  try {
    return operands.size() == 1 ? apply_unary(operation.name, left)
                                : apply_binary(operation.name, left, right);
  } catch (const ValueError& error) {
    budget_.spend(cost::mistake);
    std::string hint = run_time_hint(operands);
    if (hint.empty() && operation.name == "+") hint = "to join strings, write \"${a}${b}\"";
    return report(operation.span, fmt::format("cannot apply {}: {}", operation.name, error.what()),
                  std::move(hint));
  }
}

// The arm that is not taken may fail, but if it does not, it has a say in the result's type.
Value Evaluator::evaluate_conditional(const Expression& conditional) {
  const std::optional<bool> condition = evaluate_condition(conditional.operands[0]);
  if (!condition) return Value::invalid();
  Value taken = evaluate(conditional.operands[*condition ? 1 : 2]);
  if (taken.is_invalid()) return taken;
  const Expression& other_arm = conditional.operands[*condition ? 2 : 1];
  if (taken.is(Value::Kind::string) && other_arm.kind == Expression::Kind::text) return taken;
  Value other = evaluate_quietly(other_arm);
  if (other.is_invalid()) return taken;
  if (taken.is_sequence() || taken.is_mapping()) {
    budget_.spend((taken.size() + other.size()) * cost::byte_examined);
  }
  try {
    return unify({std::move(taken), std::move(other)}).front();
  } catch (const ValueError& error) {
    throw ValueError(fmt::format("the two results must be of one type, but {}", error.what()));
  }
}

Value Evaluator::evaluate_for(const Expression& loop) {
  const bool makes_object = loop.kind == Expression::Kind::for_object;
  Items items;
  std::map<std::string, Items> groups;
  const auto add = [&](const Value& key, const Value& value) {
    const Binding key_binding(*this, loop.key_name, key);
    const Binding value_binding(*this, loop.name, value);
    const std::optional<bool> is_wanted = evaluate_condition(loop.operands[1]);
    if (!is_wanted || !*is_wanted) return is_wanted.has_value();
    Items* group = &items;
    if (makes_object) {
      budget_.spend(cost::node);
      const std::optional<std::string> name = evaluate_string(loop.operands[3]);
      if (!name) return false;
      group = &groups[*name];
      if (!group->empty() && !loop.has_ellipsis) {
        report(loop.operands[3].span, fmt::format("two items give the key {}", quote(*name)),
               "put ... after the value to gather them in a list");
        return false;
      }
    }
    group->push_back(evaluate(loop.operands[2]));
    return !group->back().is_invalid();
  };
  if (!for_each(loop.operands[0], add)) return Value::invalid();
  return makes_object ? grouped(groups, loop.has_ellipsis) : Value::tuple(std::move(items));
}

Value Evaluator::evaluate_text(const Expression& text) {
  std::string result;
  bool is_valid = true;
  for (const Expression& part : text.operands) {
    const std::optional<std::string> piece = evaluate_string(part);
    is_valid = is_valid && piece;
    if (piece) result += *piece;
    require_value_size(result.size());
  }
  return is_valid ? Value::string(jobspec::normalized(std::move(result))) : Value::invalid();
}

Value Evaluator::evaluate_joined(const Expression& joined) {
  Value pieces = evaluate(joined.operands.front());
  if (pieces.is_invalid()) return pieces;
  std::string result;
  for (const Value& piece : pieces.items()) result += piece.as_string();
  return Value::string(std::move(result));
}

}  // namespace hcl
