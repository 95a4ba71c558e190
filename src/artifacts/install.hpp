#pragma once

#include <string>

#include "artifacts/artifacts.hpp"
#include "artifacts/source.hpp"

// The last step: what has been fetched and found sound moves to its destination.
namespace artifacts {

// The steps from the allocation's folder to the destination. Throws Permanent if it lies outside.
[[nodiscard]] jobspec::Strings route_to(const std::string& destination, const Context& context);

// Takes from `tree` what the source's subfolder and mode ask for.
void install(const Source& source, const std::string& tree, const std::string& destination,
             const Context& context);

}  // namespace artifacts
