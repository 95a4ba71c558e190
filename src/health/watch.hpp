#pragma once

#include <functional>

#include "health/probe.hpp"

// Probing again and again. Only changes are reported, so a steady job wakes no supervisor.
namespace health {

using OnChange = std::function<void(const model::CheckResult&)>;

// Returns once the probe has passed. It tries often at first, and less so for a slow starter.
void await_readiness(const Probe& probe, const OnChange& on_failure);

[[noreturn]] void watch_check(const Probe& probe, const jobspec::Check& check,
                              model::CheckStatus status, const OnChange& on_change);

}  // namespace health
