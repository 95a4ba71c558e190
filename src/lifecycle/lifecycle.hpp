#pragma once

#include <optional>
#include <string>

#include "lifecycle/allocation.hpp"

// What the scheduler can do to an allocation. Each call only records what has happened; settle()
// then draws the consequences, so inputs that arrive together are judged together.
namespace lifecycle {

// The state of a task that has just been placed.
[[nodiscard]] model::TaskState receive(const model::Alloc& alloc, const jobspec::Task& task,
                                       model::Turn& turn);

void settle(Allocation& alloc);

void prepared(Allocation& alloc, const model::Network& network);
void setup_failed(Allocation& alloc, const std::string& reason);
void released(Allocation& alloc);
void reported(Allocation& alloc, const model::input::RunReport& input);
void check_changed(Allocation& alloc, const model::input::CheckChanged& input);

struct Cancel {
  model::Outcome outcome = model::Outcome::stopped;
  std::optional<model::Duration> budget;  // Past it, all but poststop tasks are killed.
  bool skips_delays = false;
  bool kills_poststop = false;
};
// A later call can hurry the stop, but never slow it down.
void cancel(Allocation& alloc, const Cancel& how);
// Stops it for a shutdown of the host, after which reboot() starts it again.
void suspend(Allocation& alloc);
// Every process is gone. It starts again from prestart, or runs what is left of its poststop.
void reboot(Allocation& alloc);

// Runs the task again as soon as its phase allows, spending no attempt.
void restart(Allocation& alloc, const Task& task, const std::string& why, bool skips_delay = false);
void signal(Allocation& alloc, const Task& task, int number, const std::string& why);

// Asks again for each effect whose answer is awaited, for a supervisor that takes over.
void repeat_effects(Allocation& alloc);

// Whether the services of that task, or with none the group's, are registered now.
[[nodiscard]] bool offers_services(const model::Alloc& alloc, const model::TaskState* task);
[[nodiscard]] const jobspec::Service& service_of(const jobspec::Group& group,
                                                 const model::CheckState& check);

}  // namespace lifecycle
