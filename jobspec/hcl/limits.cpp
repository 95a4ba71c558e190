#include "jobspec/hcl/limits.hpp"

#include <fmt/core.h>

namespace hcl {

void Budget::spend(std::size_t units, const Span& span) {
  if (units > left_) {
    throw LimitExceeded("this file expands past the limit on the work and memory for one jobspec",
                        span);
  }
  left_ -= units;
}

void require_value_size(std::size_t size) {
  if (size <= max_value_size) return;
  throw LimitExceeded(fmt::format("this value grows past the limit of {} MiB or {} items",
                                  max_value_size / mebibyte, max_value_size / cost::item));
}

void require_nesting(std::size_t depth, const Span& span) {
  if (depth <= max_nesting) return;
  throw LimitExceeded(
      fmt::format("this is nested or chained past the limit of {} levels", max_nesting), span);
}

}  // namespace hcl
