#pragma once

#include "cli/views/views.hpp"

namespace cli {

enum class CpuPeriod {
  since_start,  // The average over the whole run, which costs no wait.
  just_now,     // Two samples, a quarter of a second apart.
};

// Measures the running tasks of a live allocation. One that has run and ended uses nothing.
void add_usage(AllocView& view, const AllocRecord& record, CpuPeriod period);

}  // namespace cli
