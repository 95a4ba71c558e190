#pragma once

#include <memory>
#include <optional>

#include "jobspec/read/data_strings.hpp"
#include "jobspec/read/syntax_choice.hpp"

namespace jobspec {

// A file of any syntax in HCL's terms, so that one evaluator serves them all.
struct ParsedFile {
  Syntax syntax = Syntax::hcl;
  bool is_hcl_json = false;  // JSON that spells HCL's blocks, not a job of the API.
  std::shared_ptr<const Source> source;
  std::unique_ptr<DataStrings> strings;
  hcl::Body body;  // Points into `source` and `strings`.
};

// Gives nothing when the text is too broken to look further.
[[nodiscard]] std::optional<ParsedFile> parse_file(const std::string& name, std::string bytes,
                                                   Purpose purpose, hcl::Budget& budget,
                                                   Diagnostics& diagnostics);

}  // namespace jobspec
