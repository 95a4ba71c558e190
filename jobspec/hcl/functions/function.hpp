#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/hcl/files.hpp"
#include "jobspec/hcl/limits.hpp"

namespace hcl {

struct ArgumentError : ValueError {
  ArgumentError(std::size_t position, const std::string& message)
      : ValueError(message), index(position) {}

  std::size_t index;
};

// The arguments of one call. The typed getters convert, refuse null, and throw ArgumentError.
class Call {
 public:
  Call(Items arguments, Budget& budget, Files& files)
      : arguments_(std::move(arguments)), budget_(budget), files_(files) {}

  [[nodiscard]] std::size_t size() const { return arguments_.size(); }
  [[nodiscard]] const Items& values() const { return arguments_; }
  [[nodiscard]] const Value& value(std::size_t index) const { return arguments_[index]; }
  [[nodiscard]] std::string string(std::size_t index) const;
  [[nodiscard]] Number number(std::size_t index) const;
  [[nodiscard]] long long integer(std::size_t index) const;
  [[nodiscard]] std::size_t count(std::size_t index) const;  // An integer that is not negative.
  [[nodiscard]] const Items& items(std::size_t index) const;
  [[nodiscard]] Items uniform_items(std::size_t index) const;  // Converted to one type.
  [[nodiscard]] std::vector<std::string> strings(std::size_t index) const;
  [[nodiscard]] const Entries& entries(std::size_t index) const;

  [[nodiscard]] Budget& budget() const { return budget_; }
  [[nodiscard]] Files& files() const { return files_; }

 private:
  Items arguments_;
  Budget& budget_;
  Files& files_;
};

inline constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

// A call is charged for all of its arguments and its result, unless it keeps its own account.
enum class Charge { by_size, own_account };

struct Function {
  std::string_view name;
  std::size_t least;
  std::size_t most;
  Value (*run)(const Call&);
  Charge charge = Charge::by_size;
};

// can(), convert() and try() take expressions, not values, so the evaluator has them.
[[nodiscard]] const Function* find_function(std::string_view name);
[[nodiscard]] std::vector<std::string> function_names();

[[nodiscard]] std::span<const Function> collection_functions();
[[nodiscard]] std::span<const Function> crypto_functions();
[[nodiscard]] std::span<const Function> encoding_functions();
[[nodiscard]] std::span<const Function> file_functions();
[[nodiscard]] std::span<const Function> format_functions();
[[nodiscard]] std::span<const Function> network_functions();
[[nodiscard]] std::span<const Function> number_functions();
[[nodiscard]] std::span<const Function> string_functions();
[[nodiscard]] std::span<const Function> time_functions();
[[nodiscard]] std::span<const Function> yaml_functions();

// A string in HCL's normal form. Refuses bytes that are not UTF-8.
[[nodiscard]] Value text_value(std::string text);

// On one line, with sorted keys.
[[nodiscard]] std::string encode_json(const Value& value);

}  // namespace hcl
