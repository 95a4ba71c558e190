#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "templates/templates.hpp"
#include "templates/value.hpp"

namespace templates {

// What lasts for one rendering.
struct Session {
  std::string_view source;
  const Options& options;
  Lookups& lookups;
  jobspec::Strings missing;
  Map scratch;
  std::size_t spent = 0;

  // Bounds time and memory together: a unit is about one byte read or made. Throws a Failure.
  void spend(std::size_t units);
  void wait_for(const std::string& path);
  // Quotes text for a message, but only if the template spells it out: else it may be a secret.
  [[nodiscard]] std::string shown(std::string_view text) const;
};

struct Call {
  const List& arguments;
  Session& session;
  std::function<std::string(const std::string& name, const Value& dot)> execute_template;

  [[nodiscard]] std::size_t size() const { return arguments.size(); }
  const Value& operator[](std::size_t index) const { return arguments[index]; }
  [[nodiscard]] const std::string& text(std::size_t index) const { return arguments[index].text(); }
  [[nodiscard]] std::string text_or(std::size_t index, std::string_view fallback) const {
    return index < size() ? text(index) : std::string(fallback);
  }
};

inline constexpr std::size_t many = -1;

struct Function {
  std::string_view name;
  std::size_t least = 0;  // Arguments.
  std::size_t most = 0;
  Value (*run)(const Call&) = nullptr;
  bool is_instant = false;       // It takes no longer for larger arguments.
  std::optional<bool> stops_at;  // The first argument of this truth is the result.
};

using Functions = std::span<const Function>;

// The argument of `sockaddr` is itself a template, with functions of its own.
enum class Library { nomad, sockaddr };

// These throw a Failure that names the function.
[[nodiscard]] const Function& find_function(Library library, std::string_view name);
void check_argument_count(const Function& function, std::size_t count);
[[nodiscard]] Value invoke(const Function& function, const Call& call);

[[nodiscard]] Functions builtin_functions();
[[nodiscard]] Functions collection_functions();
[[nodiscard]] Functions encoding_functions();
[[nodiscard]] Functions host_functions();
[[nodiscard]] Functions number_functions();
[[nodiscard]] Functions pattern_functions();
[[nodiscard]] Functions service_functions();
[[nodiscard]] Functions sockaddr_functions();
[[nodiscard]] Functions string_functions();
[[nodiscard]] Functions variable_functions();

}  // namespace templates
