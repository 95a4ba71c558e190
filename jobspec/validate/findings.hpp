#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "jobspec/written.hpp"

namespace jobspec {

using NameSet = std::set<std::string, std::less<>>;

// What the rules have found.
class Findings {
 public:
  explicit Findings(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void error(const Span& span, std::string message, std::string hint = {});
  void warn(const Span& span, std::string message, std::string hint = {});
  // An error for `what`, which is sound in a cluster.
  void refuse(const Span& span, std::string_view what, std::string hint);
  // Adds a name to the one warning of what does nothing.
  void note_idle(const Span& span, std::string name);
  // The same for those of `fields` that the block sets, which do nothing `unless` something else.
  void note_idle(const Block& block, std::initializer_list<std::string_view> fields,
                 std::string_view unless);
  void warn_of_idle();

  // "Did you mean", or else the few names that there are.
  [[nodiscard]] std::string suggest(std::string_view word, const NameSet& names);

  // The size of the regular expressions that have been compiled so far.
  [[nodiscard]] std::size_t& instructions_compiled() { return instructions_compiled_; }

  [[nodiscard]] Diagnostics& diagnostics() { return diagnostics_; }

 private:
  Diagnostics& diagnostics_;
  std::map<std::string, Span> idle_;
  std::size_t letters_compared_ = 0;
  std::size_t instructions_compiled_ = 0;
};

// Whether all of its own fields could be read. If not, a rule might blame what is only misspelt.
[[nodiscard]] bool is_intact(const Block& block);

// Of two fields that clash, the one that the file has second is at fault.
[[nodiscard]] Span later_of(const Span& one, const Span& other);

// Whether it has a part that is known only when the task starts.
[[nodiscard]] bool has_runtime_part(std::string_view text);

}  // namespace jobspec
