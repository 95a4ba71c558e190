#pragma once

#include <string>
#include <utility>

#include "scheduler/scheduler.hpp"

// A job under the rules, with no clock and no process. Set-up and starts succeed at once.
class Stage {
 public:
  explicit Stage(jobspec::JobType type, jobspec::Group group,
                 const model::request::Submit& request = {}) {
    submit({.id = "j", .type = type, .groups = {std::move(group)}}, request);
  }

  scheduler::Submitted submit(jobspec::Job spec, const model::request::Submit& request = {}) {
    auto result =
        scheduler::submit(job, request, std::make_shared<jobspec::Job>(std::move(spec)), turn_);
    settle();
    return result;
  }
  void ask(const auto& request) {
    scheduler::handle(job, request, turn_);
    settle();
  }
  void tell(const model::input::Any& input) {
    scheduler::apply(job, input, turn_);
    settle();
  }
  void report(const std::string& name, const model::report::Any& report) {
    tell(model::input::RunReport{{alloc().id, name, task(name).run_id}, report});
  }
  void exit(const std::string& name, int code) {
    report(name,
           model::report::Exited{.exit = {code}, .was_prompted = task(name).ending.has_value()});
  }
  void wait(model::Duration time) {
    turn_.now = {turn_.now.steady + time, turn_.now.wall + time};
    settle();
  }
  void reboot() {
    scheduler::apply(job, model::input::Rebooted{}, turn_);
    scheduler::repeat_effects(job, turn_);
    settle();
  }

  // What has been done to tasks since the last call: "+a" is a start, "-a" a signal, "!a" SIGKILL.
  std::string acts() { return std::exchange(acts_, {}); }
  [[nodiscard]] const model::Alloc& alloc() const { return job.allocs.back(); }
  [[nodiscard]] const model::TaskState& task(const std::string& name) const {
    return *alloc().find_task(name);
  }
  [[nodiscard]] int exit_code() const { return job.verdict ? job.verdict->exit_code : -1; }
  [[nodiscard]] model::Duration time_to_wake() const {
    return turn_.wake_at.value_or(turn_.now.steady) - turn_.now.steady;
  }

  model::JobState job{{.id = "j"}};

 private:
  void settle() {
    using namespace model::effect;
    using namespace model::input;
    const auto apply = [this](const model::input::Any& input) {
      scheduler::apply(job, input, turn_);
    };
    const auto note = [this](const char* sign, const model::RunRef& run) {
      acts_ += (acts_.empty() ? "" : " ") + (sign + run.task);
    };
    const model::Overloaded answers{
        [&](const PrepareAlloc& effect) { apply(AllocPrepared{effect.alloc_id}); },
        [&](const ReleaseAlloc& effect) { apply(AllocReleased{effect.alloc_id}); },
        [&](const StartRun& effect) {
          note("+", effect.run);
          apply(RunReport{effect.run, model::report::Started{}});
        },
        [&](const StopRun& effect) { note(effect.signal == 9 ? "!" : "-", effect.run); },
        [](const auto&) {}};
    for (bool is_busy = true; is_busy;) {
      turn_.wake_at.reset();
      scheduler::settle(job, turn_);
      is_busy = !turn_.effects.empty() || turn_.wake_at == turn_.now.steady;
      for (const model::effect::Any& effect : std::exchange(turn_.effects, {}))
        std::visit(answers, effect);
    }
  }

  model::Turn turn_{.random = model::Random(1)};
  std::string acts_;
};
