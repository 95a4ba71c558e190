#include "world.hpp"

#include <fmt/core.h>

#include <utility>

#include "scheduler/scheduler.hpp"

namespace simulator {

using namespace std::chrono_literals;
namespace effect = model::effect;
namespace input = model::input;

World::World(std::uint64_t seed, bool narrates)
    : dice_(seed),
      narrates_(narrates),
      job_{{.id = "j"}},
      turn_{.now = {model::Steady(1h), model::Wall(500'000h)}, .random = model::Random(~seed)},
      witness_(job_) {}

void World::live() {
  failure_odds_ = dice_.pick({3U, 10U, 1000U});
  is_owned_ = dice_.one_in(2);
  options_.ci = dice_.one_in(5);
  if (dice_.one_in(8)) options_.timeout = dice_.time(20min);
  if (dice_.one_in(4)) options_.stop_timeout = dice_.time(10s);
  submit(std::make_shared<jobspec::Job>(random_job(dice_)));
  take_turn();

  constexpr int most_turns_between_acts = 12;
  for (int acts = dice_.up_to(6); acts >= 0 && !job_.verdict; --acts) {
    const model::Steady limit = turn_.after(dice_.time(48h));
    for (int turns = dice_.up_to(most_turns_between_acts * 2); turns > 0 && advance(limit);
         --turns) {
    }
    if (acts > 0 && !job_.verdict) meddle();
    take_turn();
  }

  if (job_.is_suspending) reboot();
  scheduler::handle(job_, model::request::Stop{}, turn_);
  take_turn();
  for (int turns = 0; !job_.verdict; ++turns) {
    require(turns < 5000 && advance(model::Steady::max()), "a stop comes to an end");
  }
  require(processes_.empty(), "every run ends");
}

void World::after(model::Duration delay, std::function<void()> happening) {
  agenda_.emplace(turn_.after(delay), std::move(happening));
}

// Moves to the next thing that happens, if that is before the limit.
bool World::advance(model::Steady limit) {
  model::Steady next = turn_.wake_at.value_or(model::Steady::max());
  if (!agenda_.empty()) next = std::min(next, agenda_.begin()->first);
  if (next == model::Steady::max() && processes_.empty() && !job_.is_suspending) {
    require(job_.verdict || !job_.needs_supervisor(), "a job with nothing to wait for has ended");
  }
  if (next >= limit) return false;
  // A busy supervisor wakes late, and then finds several things to do.
  next = std::max(next, turn_.now.steady) + (dice_.one_in(4) ? dice_.time(100ms) : 0ms);
  turn_.now.wall += next - turn_.now.steady;
  turn_.now.steady = next;
  while (!agenda_.empty() && agenda_.begin()->first <= next)
    agenda_.extract(agenda_.begin()).mapped()();
  take_turn();
  return true;
}

void World::take_turn() {
  const bool had_verdict = job_.verdict.has_value();
  for (const input::Any& news : std::exchange(inbox_, {})) scheduler::apply(job_, news, turn_);
  turn_.wake_at.reset();
  scheduler::settle(job_, turn_);

  // A crash after the commit loses the effects, or repeats those that were carried out.
  if (dice_.one_in(20)) {
    if (dice_.one_in(2)) turn_.effects.clear();
    scheduler::repeat_effects(job_, turn_);
  }
  for (const model::Event& event : std::exchange(turn_.events, {})) {
    if (!narrates_) continue;
    fmt::print("{:>14} {} {} {}: {}\n", turn_.now.steady.time_since_epoch() / 1ms,
               model::short_id(event.alloc_id), event.task, model::name_of(event.type),
               event.message);
  }
  for (const model::Alloc& alloc : job_.allocs) witness_.check_alloc(alloc);
  for (const model::Alloc& alloc : std::exchange(turn_.retired, {})) {
    require(alloc.is_over(), "only an allocation that is over leaves the job");
    witness_.check_alloc(alloc);
  }
  for (const effect::Any& any : std::exchange(turn_.effects, {})) carry_out(any);
  scheduler::forget_unused_versions(job_);
  if (job_.verdict && !had_verdict) witness_.check_verdict(*job_.verdict);
}

void World::carry_out(const effect::Any& effect) {
  const auto answer = [this](const input::Any& news) {
    after(dice_.time(100ms), [this, news] { inbox_.push_back(news); });
  };
  const model::Overloaded actions{
      [&](const effect::PrepareAlloc& prepare) {
        if (!journals_.insert(prepare.alloc_id).second) return;
        if (!dice_.one_in(failure_odds_ * 4)) return answer(input::AllocPrepared{prepare.alloc_id});
        answer(input::AllocSetupFailed{prepare.alloc_id, "no room"});
      },
      [&](const effect::ReleaseAlloc& release) { answer(input::AllocReleased{release.alloc_id}); },
      [&](const effect::StartRun& asked) { start(asked.run); },
      [&](const effect::StopRun& asked) { stop(asked.run, asked.signal); },
      [](const effect::SignalRun&) {},
      [](const effect::LaunchChild&) {}};
  std::visit(actions, effect);
}

void World::reboot() {
  if (narrates_) fmt::print("reboot\n");
  agenda_.clear();
  processes_.clear();
  journals_.clear();
  turn_.effects.clear();
  turn_.now.steady += dice_.time(1h);
  if (is_owned_) scheduler::apply(job_, input::OwnerGone{"owner"}, turn_);
  scheduler::apply(job_, input::Rebooted{}, turn_);
  witness_.rebooted();
  scheduler::repeat_effects(job_, turn_);
}

}  // namespace simulator
