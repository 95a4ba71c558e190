#pragma once

#include <string>

#include "artifacts/artifacts.hpp"
#include "artifacts/source.hpp"

namespace artifacts {

// Clones into the empty `folder`, with submodules. An ssh key is written beside that folder.
void clone(const Source& source, const std::string& folder, const Context& context);

}  // namespace artifacts
