#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "jobspec/hcl/syntax.hpp"

namespace jobspec {

// Turns the strings of TOML and JSON into templates. It keeps their decoded text, which the
// expressions point into.
class DataStrings {
 public:
  DataStrings(hcl::Budget& budget, Diagnostics& diagnostics)
      : budget_(budget), diagnostics_(diagnostics) {}

  // `span` takes in the quotes. The result's `written` is the decoded text.
  [[nodiscard]] hcl::Expression as_template(std::string_view decoded, const Span& span);

 private:
  hcl::Budget& budget_;
  Diagnostics& diagnostics_;
  std::deque<std::string> texts_;
};

}  // namespace jobspec
