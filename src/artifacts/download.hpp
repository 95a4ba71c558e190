#pragma once

#include <string>

#include "artifacts/artifacts.hpp"
#include "artifacts/source.hpp"

namespace artifacts {

// Writes a new file, and throws unless it has the source's checksum.
void download(const Source& source, const std::string& path, const Context& context);

}  // namespace artifacts
