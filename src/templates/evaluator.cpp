#include <fmt/core.h>

#include <algorithm>

#include "templates/format.hpp"
#include "templates/syntax.hpp"

namespace templates {
namespace {

constexpr std::size_t cost_of_step = 64;
constexpr int max_open_bodies = 500;

enum class Flow { onward, break_loop, next_turn };

class Evaluator {
 public:
  Evaluator(const Program& program, Session& session) : program_(program), session_(session) {}

  std::string capture(const Body& body, const Value& dot) {
    std::string outer = std::exchange(out_, {});
    run_template(body, dot);
    return std::exchange(out_, std::move(outer));
  }

 private:
  struct Binding {
    std::string_view name;
    Value value;
  };

  // Gives any Failure in the action the place of the innermost part that met it.
  template <class Action>
  static auto at(std::size_t offset, const Action& action) {
    try {
      return action();
    } catch (const Failure& failure) {
      throw PlacedFailure(offset, failure.what());
    }
  }

  [[nodiscard]] const Body& definition(const std::string& name) const {
    const auto found = program_.definitions.find(name);
    if (found != program_.definitions.end()) return found->second;
    throw Failure(fmt::format("template {} is not defined", session_.shown(name)));
  }

  void run_template(const Body& body, const Value& dot) {
    auto outer = std::exchange(bindings_, {{"$", dot}});
    run_body(body, dot);
    bindings_ = std::move(outer);
  }

  Flow run_body(const Body& body, const Value& dot) {
    if (++depth_ > max_open_bodies) throw Failure("templates call each other too deeply");
    session_.spend(cost_of_step);
    const std::size_t known = bindings_.size();
    Flow flow = Flow::onward;
    for (const Statement& statement : body) {
      flow = at(statement.offset, [&] { return run(statement, dot); });
      if (flow != Flow::onward) break;
    }
    bindings_.resize(known);
    --depth_;
    return flow;
  }

  Flow run(const Statement& statement, const Value& dot) {
    switch (statement.kind) {
      case Statement::Kind::text: write(statement.text); break;
      case Statement::Kind::print: print(statement.pipeline, dot); break;
      case Statement::Kind::call:
        run_template(definition(statement.text), value_of(statement.pipeline, dot));
        break;
      case Statement::Kind::if_block:
      case Statement::Kind::with_block:
      case Statement::Kind::range_block: return run_block(statement, dot);
      case Statement::Kind::break_loop: return Flow::break_loop;
      case Statement::Kind::next_turn: return Flow::next_turn;
    }
    return Flow::onward;
  }

  void write(std::string_view text) {
    session_.spend(text.size());
    check_bytes(out_.size() + text.size());
    out_ += text;
  }

  void print(const Pipeline& pipeline, const Value& dot) {
    const Value value = value_of(pipeline, dot);
    if (!pipeline.variables.empty()) return;
    write(value.is(Value::Kind::nil) ? "<no value>" : printed(value));
  }

  Flow run_block(const Statement& block, const Value& dot) {
    const std::size_t known = bindings_.size();
    const Flow flow =
        block.kind == Statement::Kind::range_block ? run_range(block, dot) : run_choice(block, dot);
    bindings_.resize(known);
    return flow;
  }

  Flow run_choice(const Statement& block, const Value& dot) {
    for (const Branch& branch : block.branches) {
      const Value value = value_of(branch.condition, dot);
      if (!value.is_true()) continue;
      return run_body(branch.body, block.kind == Statement::Kind::with_block ? value : dot);
    }
    return run_body(block.otherwise, dot);
  }

  Flow run_range(const Statement& block, const Value& dot) {
    const Branch& loop = block.branches.front();
    const Value over = value_of(loop.condition, dot);
    const Integer turns = count_turns(over);
    const auto& variables = loop.condition.variables;
    for (Integer turn = 0; turn < turns; ++turn) {
      const auto [key, item] = element(over, turn);
      if (variables.size() == 2) variable(variables.front()) = key;
      if (!variables.empty()) variable(variables.back()) = item;
      if (run_body(loop.body, item) == Flow::break_loop) break;
    }
    return turns > 0 ? Flow::onward : run_body(block.otherwise, dot);
  }

  static Integer count_turns(const Value& over) {
    if (over.is(Value::Kind::integer)) return over.integer();
    if (over.is_map()) return std::ssize(over.object().entries);
    if (over.is(Value::Kind::list) || over.is(Value::Kind::nil)) return std::ssize(over.list());
    throw Failure(fmt::format("cannot range over {}", over.type_name()));
  }

  std::pair<Value, Value> element(const Value& over, Integer turn) {
    if (!over.is_map()) return {turn, over.is(Value::Kind::list) ? over.list()[turn] : Value(turn)};
    const auto& entry = over.object().entries[turn];
    session_.spend(entry.first.size());
    return entry;
  }

  Value& variable(std::string_view name) {
    const auto found =
        std::ranges::find(bindings_.rbegin(), bindings_.rend(), name, &Binding::name);
    session_.spend(found - bindings_.rbegin());
    if (found == bindings_.rend()) throw Failure("undefined variable " + go_quoted(name));
    return found->value;
  }

  Value value_of(const Pipeline& pipeline, const Value& dot) {
    Value value;
    for (const Command& command : pipeline.commands) {
      const Value* piped = &command == pipeline.commands.data() ? nullptr : &value;
      value = run_command(command, piped, dot);
    }
    for (const std::string_view name : pipeline.variables) {
      if (pipeline.declares) bindings_.push_back({name, {}});
      variable(name) = value;
    }
    return value;
  }

  Value run_command(std::span<const Term> terms, const Value* piped, const Value& dot) {
    const Term& head = terms.front();
    // Parentheses count towards the depth too: a recursive template may sit inside them.
    ++depth_;
    Value value = at(head.offset, [&] {
      session_.spend(cost_of_step * (1 + head.fields.size()));
      if (head.kind == Term::Kind::function && head.fields.empty()) {
        return call(*head.function, terms.subspan(1), piped, dot);
      }
      if (terms.size() > 1 || piped != nullptr) throw Failure("only a function takes arguments");
      return take_fields(operand(head, dot), head.fields);
    });
    --depth_;
    return value;
  }

  Value argument(const Term& term, const Value& dot) {
    return run_command({&term, 1}, nullptr, dot);
  }

  Value operand(const Term& term, const Value& dot) {
    switch (term.kind) {
      case Term::Kind::constant: return term.constant;
      case Term::Kind::dot: return dot;
      case Term::Kind::variable: return variable(term.variable);
      case Term::Kind::function: return call(*term.function, {}, nullptr, dot);
      case Term::Kind::parentheses: return value_of(*term.inner, dot);
    }
    return {};
  }

  [[nodiscard]] Value take_fields(Value value, std::span<const std::string_view> names) const {
    if (value.is(Value::Kind::nil) && !session_.options.error_on_missing_key) return value;
    for (const std::string_view name : names) value = take_field(value, name);
    return value;
  }

  [[nodiscard]] Value take_field(const Value& value, std::string_view name) const {
    if (value.is(Value::Kind::object)) {
      const Object& object = value.object();
      if (const Value* method = object.find_method(name)) return *method;
      if (const Value* entry = object.find(name)) return *entry;
    }
    if (!value.is_map()) {
      throw Failure(fmt::format("there is no field {} in {}", go_quoted(name), value.type_name()));
    }
    if (!session_.options.error_on_missing_key) return value.object().absent;
    throw Failure("map has no entry for key " + go_quoted(name));
  }

  Value call(const Function& function, std::span<const Term> terms, const Value* piped,
             const Value& dot) {
    check_argument_count(function, terms.size() + (piped != nullptr ? 1 : 0));
    List arguments;
    for (const Term& term : terms) {
      arguments.push_back(argument(term, dot));
      if (function.stops_at == arguments.back().is_true()) return arguments.back();
    }
    if (piped != nullptr) arguments.push_back(*piped);
    const auto execute = [this](const std::string& name, const Value& data) {
      return capture(definition(name), data);
    };
    return invoke(function, {arguments, session_, execute});
  }

  const Program& program_;
  Session& session_;
  std::vector<Binding> bindings_;
  int depth_ = 0;
  std::string out_;
};

}  // namespace

std::string evaluate(const Program& program, Session& session, const Value& dot) {
  return Evaluator(program, session).capture(program.main, dot);
}

}  // namespace templates
