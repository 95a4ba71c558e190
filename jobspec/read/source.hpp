#pragma once

#include <memory>
#include <optional>
#include <string>

#include "jobspec/support/diagnostic.hpp"

// From a path to UTF-8 text. Each of these reports why when it gives nothing.
namespace jobspec {

// The path "-" is standard input.
[[nodiscard]] std::optional<std::string> load_bytes(const std::string& path,
                                                    Diagnostics& diagnostics);

// Takes UTF-8, or UTF-16 with a byte-order mark.
[[nodiscard]] std::shared_ptr<const Source> decode_source(const std::string& name,
                                                          std::string bytes,
                                                          Diagnostics& diagnostics);

// What a path is called in messages.
[[nodiscard]] std::string source_name(const std::string& path);

// A span that blames a file but no line of it.
[[nodiscard]] Span whole_file(const std::string& name);

}  // namespace jobspec
