#pragma once

#include <vector>

#include "jobspec/read/document.hpp"

namespace jobspec {

// The members of a body such as `config`, in the shape that Nomad gives them: without nulls and,
// if `has_blocks`, with each block, table or object literal as a list of objects.
[[nodiscard]] std::vector<Member> free_form_members(const Node& body, bool has_blocks,
                                                    Diagnostics& diagnostics);

}  // namespace jobspec
