#pragma once

#include <memory>
#include <optional>

#include "jobspec/read/syntax_choice.hpp"
#include "jobspec/read/toml.hpp"

namespace jobspec {

// A file of any syntax in HCL's terms, so that one evaluator serves them all.
struct ParsedFile {
  Syntax syntax = Syntax::hcl;
  std::shared_ptr<const Source> source;
  std::unique_ptr<StringStore> strings = std::make_unique<StringStore>();
  hcl::Body body;  // Points into `source` and `strings`.
};

// A TOML jobspec's `variable`, `variables` and `locals` become blocks. All else in TOML and JSON
// becomes attributes. Gives nothing when the text is too broken to look further.
[[nodiscard]] std::optional<ParsedFile> parse_file(const std::string& name, std::string bytes,
                                                   Purpose purpose, hcl::Budget& budget,
                                                   Diagnostics& diagnostics);

}  // namespace jobspec
