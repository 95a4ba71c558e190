#include <fmt/core.h>

#include "scheduler/scheduler.hpp"
#include "world.hpp"

namespace simulator {

using namespace std::chrono_literals;
namespace input = model::input;
namespace request = model::request;

void World::submit(const std::shared_ptr<const jobspec::Job>& spec) {
  if (scheduler::is_ending(job_)) return;
  const bool in_place = dice_.one_in(2);
  if (in_place) witness_.nudged();
  scheduler::submit(job_,
                    {.options = options_, .owner = is_owned_ ? "owner" : "", .in_place = in_place},
                    spec, turn_);
}

void World::meddle() {
  if (scheduler::is_suspended(job_)) return reboot();
  const std::uint64_t act = dice_.below(13);
  if (narrates_) fmt::print("act {}\n", act);
  try {
    switch (act) {
      case 0: return reboot();
      case 1: return inbox_.push_back(input::HostShuttingDown{});
      case 2: return inbox_.push_back(input::OwnerGone{"owner"});
      case 3: is_owned_ = true; return scheduler::handle(job_, request::Attach{"owner"}, turn_);
      case 4: turn_.now.wall += dice_.time(48h) - dice_.time(48h); return;
      case 5:
      case 6: return submit(std::make_shared<jobspec::Job>(random_edit(job_.spec(), dice_)));
      case 7: return submit(job_.versions.at(job_.version).spec);
      case 8: return scheduler::handle(job_, request::Promote{}, turn_);
      case 9: {
        const bool force = dice_.one_in(3);
        if (force) witness_.forced();
        return scheduler::handle(
            job_, request::Stop{.no_shutdown_delay = dice_.one_in(3), .force = force}, turn_);
      }
      default:
        if (!job_.allocs.empty()) meddle_with(job_.allocs[dice_.below(job_.allocs.size())]);
    }
  } catch (const scheduler::Refusal&) {
    return;  // So the user is told, and nothing has changed.
  }
}

void World::meddle_with(const model::Alloc& alloc) {
  const model::TaskState& task = alloc.tasks[dice_.below(alloc.tasks.size())];
  const model::RunRef run{alloc.id, task.name, task.run_id};
  if (!alloc.checks.empty() && dice_.one_in(2)) {
    const auto status = dice_.pick({model::CheckStatus::success, model::CheckStatus::failure});
    return inbox_.push_back(input::CheckChanged{alloc.id, alloc.checks.front().watch_id, {status}});
  }
  const std::uint64_t act = dice_.below(6);
  if (act == 0) return scheduler::handle(job_, request::StopAlloc{alloc.id}, turn_);
  if (act == 1) return inbox_.push_back(input::AllocSetupFailed{alloc.id, "cannot restore"});
  if (act == 2) return tell(run, model::report::TemplateFailed{"bad"});
  witness_.nudged();
  if (act == 3) return tell(run, model::report::TemplatesChanged{.restarts = true});
  scheduler::handle(
      job_,
      request::Restart{.alloc_id = alloc.id,
                       .tasks = act == 4 ? jobspec::Strings{task.name} : jobspec::Strings{},
                       .all_tasks = dice_.one_in(2),
                       .reruns_finished = true},
      turn_);
}

}  // namespace simulator
