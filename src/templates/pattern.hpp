#pragma once

#include <memory>

#include "templates/function.hpp"

namespace re2 {
class RE2;
}

namespace templates {

// That argument as a regular expression. Throws a Failure.
[[nodiscard]] std::unique_ptr<re2::RE2> compile(const Call& call, std::size_t index);

}  // namespace templates
