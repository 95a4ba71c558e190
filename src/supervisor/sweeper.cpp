#include "supervisor/sweeper.hpp"

namespace supervisor {

Sweeper::Sweeper(Context& context, const std::string& run_id, const shim::Claim& claim,
                 const model::RunHandle& handle, OnEnd on_end)
    : context_(context),
      errand_{.launch = {.sandbox = {.node_id = context.host.node_id,
                                     .job_id = context.job.id,
                                     .alloc_id = claim.alloc_id,
                                     .folder = context.host.data_dir.alloc_folder(claim.alloc_id),
                                     .caller_environment = context.host.caller_environment},
                         .driver = claim.driver,
                         .task = claim.task,
                         .run_id = run_id},
              .handle = handle},
      on_end_(std::move(on_end)),
      pause_(context.loop, [this] { attempt(); }) {
  attempt();
}

void Sweeper::attempt() {
  constexpr int most_attempts = 6;
  attempts_ += 1;
  worker_.emplace(
      context_, errand_,
      Worker::Callbacks{
          .on_done = [this](const news::Done&) { OnEnd(std::move(on_end_))(std::nullopt); },
          .on_failure =
              [this](const model::report::StartFailed& failure) {
                if (attempts_ == most_attempts) return OnEnd(std::move(on_end_))(failure.reason);
                pause_.start(std::chrono::milliseconds(50 << attempts_));
              }});
}

}  // namespace supervisor
