#pragma once

#include <memory>
#include <stdexcept>

#include "model/request.hpp"
#include "model/turn.hpp"

// The rules for one job: which allocations should exist, and when. They do no I/O and read no
// clock. Tell them all that has happened, then call settle(), store the state, and carry out the
// turn's effects.
namespace scheduler {

// A request that cannot be met. Nothing has changed.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Submitted {
  bool began_life = false;
  bool changed = false;
  jobspec::Strings notes;
};

// A job that is ending cannot be changed: a submission waits for its verdict, and begins a new
// life.
[[nodiscard]] bool is_ending(const model::JobState& job);

// For an unchanged job, `spec` is the very pointer that its current version holds.
Submitted submit(model::JobState& job, const model::request::Submit& request,
                 const std::shared_ptr<const jobspec::Job>& spec, model::Turn& turn);

void handle(model::JobState& job, const model::request::Stop& request, model::Turn& turn);
void handle(model::JobState& job, const model::request::Attach& request, model::Turn& turn);
void handle(model::JobState& job, const model::request::Disown& request, model::Turn& turn);
void handle(model::JobState& job, const model::request::Restart& request, model::Turn& turn);
void handle(model::JobState& job, const model::request::Signal& request, model::Turn& turn);
void handle(model::JobState& job, const model::request::StopAlloc& request, model::Turn& turn);
void handle(model::JobState& job, const model::request::Promote& request, model::Turn& turn);

void apply(model::JobState& job, const model::input::Any& input, model::Turn& turn);

void settle(model::JobState& job, model::Turn& turn);

// Asks again for each effect whose answer is awaited, for a supervisor that takes over.
void repeat_effects(model::JobState& job, model::Turn& turn);

// Call it once they are stored.
void forget_unused_versions(model::JobState& job);

// As `job run` means it.
[[nodiscard]] bool is_up(const model::JobState& job);
[[nodiscard]] bool awaits_promotion(const model::JobState& job);
// What follows a setback, once the allocations that are ending have ended.
enum class Prospect { ends, lives_on, is_rescheduled };
[[nodiscard]] Prospect prospect_of(const model::JobState& job);
// Whether every allocation has been put away for a shutdown of the host.
[[nodiscard]] bool is_suspended(const model::JobState& job);

}  // namespace scheduler
