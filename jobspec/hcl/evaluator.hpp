#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobspec/hcl/files.hpp"
#include "jobspec/hcl/syntax.hpp"

namespace hcl {

// Names that are reached through a prefix, as in `var.port`.
struct Namespace {
  std::string_view prefix;
  std::string_view noun;  // For messages: "variable".
  const Entries* entries;
};

// Turns expressions into values. It reports a mistake and gives an invalid value in its place;
// only LimitExceeded is thrown. An unknown name stands for its own text, as `${name}`.
class Evaluator {
 public:
  // For constants: it refuses names and functions.
  Evaluator(Budget& budget, Diagnostics& diagnostics)
      : budget_(budget), diagnostics_(diagnostics) {}

  Evaluator(Budget& budget, Diagnostics& diagnostics, Files& files,
            std::vector<Namespace> namespaces)
      : budget_(budget),
        diagnostics_(diagnostics),
        files_(&files),
        namespaces_(std::move(namespaces)) {}

  [[nodiscard]] Value evaluate(const Expression& expression);
  [[nodiscard]] std::optional<std::string> evaluate_string(const Expression& expression);
  [[nodiscard]] std::optional<bool> evaluate_condition(const Expression& expression);

  // Calls `visit` with each key and value, for as long as it gives true. Gives whether all went
  // well.
  bool for_each(const Expression& collection,
                const std::function<bool(const Value&, const Value&)>& visit);

  // Gives the invalid value that stands for the mistake.
  Value report(const Span& span, std::string message, std::string hint = {});

  // `did you mean…` among the keys, at a price in proportion to their number.
  [[nodiscard]] std::string suggest(std::string_view word, const Entries& entries);

  [[nodiscard]] Budget& budget() { return budget_; }

  // Gives a name a value, for as long as it lives.
  class Binding {
   public:
    Binding(Evaluator& evaluator, std::string_view name, Value value) : evaluator_(evaluator) {
      evaluator.bindings_.emplace_back(name, std::move(value));
    }
    Binding(const Binding&) = delete;
    Binding& operator=(const Binding&) = delete;
    ~Binding() { evaluator_.bindings_.pop_back(); }

   private:
    Evaluator& evaluator_;
  };

 private:
  Value dispatch(const Expression& expression);
  Value evaluate_quietly(const Expression& expression);
  Items evaluate_all(const std::vector<Expression>& expressions);

  [[nodiscard]] const Value* find_binding(std::string_view name);
  [[nodiscard]] const Namespace* find_namespace(const Expression& expression);
  [[nodiscard]] bool is_unknown_name(const Expression& expression);
  Value evaluate_name(const Expression& name);
  Value evaluate_step(const Expression& step);
  Value evaluate_splat(const Expression& splat);
  Value evaluate_object(const Expression& object);
  Value evaluate_operator(const Expression& operation);
  Value evaluate_conditional(const Expression& conditional);
  Value evaluate_for(const Expression& loop);
  Value evaluate_text(const Expression& text);
  Value evaluate_joined(const Expression& joined);

  // In evaluate_call.cpp.
  Value evaluate_call(const Expression& call);
  Value evaluate_try(const Expression& call);
  Value evaluate_convert(const Expression& call);
  Value call_function(const Expression& call);

  Budget& budget_;
  Diagnostics& diagnostics_;
  Files* files_ = nullptr;  // Null for constants.
  std::vector<Namespace> namespaces_;
  std::vector<std::pair<std::string_view, Value>> bindings_;
  bool is_quiet_ = false;  // Inside try(), can() or an arm that is not taken.
};

}  // namespace hcl
