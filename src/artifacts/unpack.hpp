#pragma once

#include <string>

#include "artifacts/artifacts.hpp"
#include "artifacts/source.hpp"

namespace artifacts {

// Writes nothing outside `folder`. A compressed file gets the source's file name.
void unpack(const Source& source, const std::string& archive, const std::string& folder,
            const Context& context);

}  // namespace artifacts
