#pragma once

#include "model/turn.hpp"
#include "supervisor/context.hpp"

namespace supervisor {

// One launch of a periodic job. A failure is logged, and the next launch is tried all the same.
void launch_child(Context& context, const model::effect::LaunchChild& effect);

}  // namespace supervisor
