#pragma once

#include <memory>
#include <optional>

#include "jobspec/read/document.hpp"

namespace jobspec {

enum class Purpose { jobspec, variables };

// By content where that is plain, else by extension. Gives nothing for an empty jobspec, and for
// what is meant for another tool, and reports what it is.
[[nodiscard]] std::optional<Syntax> choose_syntax(const std::shared_ptr<const Source>& source,
                                                  Purpose purpose, Diagnostics& diagnostics);

}  // namespace jobspec
