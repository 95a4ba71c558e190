#pragma once

#include "lifecycle/lifecycle.hpp"

// What the files of this folder share.
namespace lifecycle {

// phases.cpp: when a task may start.
void start_what_may_start(Allocation& alloc);
[[nodiscard]] bool is_readiness_awaited(const Allocation& alloc, const Task& task);

// runs.cpp: the course of one run.
void start_run(Allocation& alloc, const Task& task);
void end_run(Allocation& alloc, const Task& task, model::Ending::Purpose purpose,
             bool skips_delay = false);
void kill_run(Allocation& alloc, const Task& task);
void enforce_deadlines(Allocation& alloc, const Task& task);
void fail_template(Allocation& alloc, const Task& task, const std::string& reason);
void announce_kill(Allocation& alloc, const Task& task);
void forget_run(const Task& task);
void finish(Allocation& alloc, const Task& task);

// reports.cpp: what its shim and workers say about a run.
void tell_exit(Allocation& alloc, const Task& task, const model::report::Exited& exited);

// restarts.cpp: what follows a run.
void after_trouble(Allocation& alloc, const Task& task, bool is_permanent = false);
void fail(Allocation& alloc, const Task& task);
void restart_at_once(Allocation& alloc, const Task& task);
void end_restart_delay(Allocation& alloc, const Task& task);

// wind_down.cpp: when and in which order tasks are stopped.
void notice_the_end(Allocation& alloc);
void begin_wind_down(Allocation& alloc, model::Outcome outcome);
void stop_in_order(Allocation& alloc);
void judge_trouble_at_the_end(Allocation& alloc, const Task& task);

// checks.cpp and health.cpp.
[[nodiscard]] const jobspec::Check& spec_of(const Allocation& alloc,
                                            const model::CheckState& check);
[[nodiscard]] bool is_warning(const jobspec::Check& spec, const model::CheckState& check);
void settle_checks(Allocation& alloc);
void doubt_group_checks(Allocation& alloc);
void settle_health(Allocation& alloc);

}  // namespace lifecycle
