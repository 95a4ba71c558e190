#include "jobspec/read/locals.hpp"

#include <fmt/core.h>

#include <utility>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/read/block_fields.hpp"

namespace jobspec {
namespace {

struct Local {
  enum class State { waiting, in_progress, done };

  std::string_view name;
  const hcl::Expression* expression = nullptr;
  std::vector<std::pair<std::string_view, Span>> uses;
  bool uses_any = false;  // As in `local[var.name]`.
  State state = State::waiting;
};

using Locals = std::map<std::string_view, Local>;

bool is_local_prefix(const hcl::Expression& expression) {
  return expression.kind == hcl::Expression::Kind::name && expression.name == "local";
}

bool hides_locals(const hcl::Expression& loop) {
  const bool is_loop = loop.kind == hcl::Expression::Kind::for_tuple ||
                       loop.kind == hcl::Expression::Kind::for_object;
  return is_loop && (loop.name == "local" || loop.key_name == "local");
}

void collect_uses(const hcl::Expression& expression, Local& local) {
  const std::vector<hcl::Expression>& operands = expression.operands;
  if (expression.kind == hcl::Expression::Kind::attribute && is_local_prefix(operands.front())) {
    local.uses.emplace_back(expression.name, expression.span);
  } else if (expression.kind == hcl::Expression::Kind::index && is_local_prefix(operands.front()) &&
             operands.back().value.is(hcl::Value::Kind::string)) {
    local.uses.emplace_back(operands.back().value.as_string(), expression.span);
  } else if (hides_locals(expression)) {
    collect_uses(operands.front(), local);
  } else {
    local.uses_any = local.uses_any || is_local_prefix(expression);
    for (const hcl::Expression& operand : operands) collect_uses(operand, local);
  }
}

Locals collect_locals(const hcl::Body& body, hcl::Evaluator& evaluator) {
  Locals locals;
  for (const hcl::Statement& block : body) {
    if (!is_block_named(block, "locals")) continue;
    for (const hcl::Statement* attribute : free_attributes(block, evaluator)) {
      if (!attribute->value) continue;
      Local& local = locals[attribute->name] = {attribute->name, &*attribute->value};
      collect_uses(*attribute->value, local);
    }
  }
  return locals;
}

// Depth first, on a stack of its own, since a chain of locals may be very long.
void evaluate_with_uses(Local& first, Locals& locals, hcl::Entries& values,
                        hcl::Evaluator& evaluator) {
  std::vector<Local*> path{&first};
  while (!path.empty()) {
    Local& local = *path.back();
    local.state = Local::State::in_progress;
    if (local.uses.empty()) {
      values[std::string(local.name)] = evaluator.evaluate(*local.expression);
      local.state = Local::State::done;
      path.pop_back();
      continue;
    }
    const auto [name, span] = local.uses.back();
    local.uses.pop_back();
    const auto used = locals.find(name);
    if (used == locals.end() || used->second.state == Local::State::done) continue;
    if (used->second.state == Local::State::waiting) {
      path.push_back(&used->second);
    } else {
      values[std::string(name)] = evaluator.report(
          span, fmt::format("this makes a cycle: local {} depends on itself", hcl::quote(name)));
    }
  }
}

// Finds the locals that pick another by a computed name, and marks those that use them too.
void spread_uses_any(Locals& locals) {
  std::multimap<std::string_view, Local*> users;
  std::vector<Local*> marked;
  for (auto& [name, local] : locals) {
    for (const auto& use : local.uses) users.emplace(use.first, &local);
    if (local.uses_any) marked.push_back(&local);
  }
  for (std::size_t index = 0; index < marked.size(); ++index) {
    const auto [begin, end] = users.equal_range(marked[index]->name);
    for (auto user = begin; user != end; ++user) {
      if (!std::exchange(user->second->uses_any, true)) marked.push_back(user->second);
    }
  }
}

}  // namespace

void resolve_locals(const hcl::Body& body, hcl::Entries& locals, hcl::Evaluator& evaluator) {
  Locals pending = collect_locals(body, evaluator);
  spread_uses_any(pending);
  for (const bool uses_any : {false, true}) {
    for (auto& [name, local] : pending) {
      if (local.state == Local::State::waiting && local.uses_any == uses_any) {
        evaluate_with_uses(local, pending, locals, evaluator);
      }
    }
  }
}

}  // namespace jobspec
