#pragma once

#include <optional>

#include "jobspec/written.hpp"

namespace jobspec {

// The document's one job. After a mistake it gives as much as it could read, so that validation
// can find the others.
[[nodiscard]] std::optional<Block> decode_job(const Document& document, Diagnostics& diagnostics);

// A task's `config` by the keys of its driver. Nothing for a driver that does not run here.
[[nodiscard]] std::optional<Block> decode_config(const Block& task, Diagnostics& diagnostics);

}  // namespace jobspec
