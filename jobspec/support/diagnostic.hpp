#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace jobspec {

struct Source {
  std::string name;  // As the user typed it.
  std::string text;  // UTF-8. Empty when the file as a whole is at fault.
};

// Some bytes of a source. Line and column are worked out only when a mistake is printed.
struct Span {
  std::shared_ptr<const Source> source;  // Null: no place in any file.
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
};

enum class Severity { error, warning };

struct Diagnostic {
  Span span;
  std::string message;
  std::string hint{};  // Such as: did you mean "kill_timeout"?
  Severity severity = Severity::error;
};

using Diagnostics = std::vector<Diagnostic>;

[[nodiscard]] bool has_errors(const Diagnostics& diagnostics);

// In file order, each as `file:line:column: error: cause`, the source line, a caret and the hint.
// Safe to print on a terminal.
[[nodiscard]] std::string render(const Diagnostics& diagnostics);

}  // namespace jobspec
