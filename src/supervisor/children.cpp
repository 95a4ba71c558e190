#include "supervisor/children.hpp"

#include <algorithm>

#include "control/client.hpp"

namespace supervisor {

void launch_child(Context& context, const model::effect::LaunchChild& effect) {
  const model::JobState& job = context.job;
  try {
    const std::string prefix = job.id + "/periodic-";
    const auto is_running_child = [&](const std::string& id) {
      return id.starts_with(prefix) && context.host.data_dir.is_supervised(id);
    };
    const bool prohibits_overlap =
        job.spec().periodic.value_or(jobspec::Periodic{}).prohibit_overlap;
    if (prohibits_overlap && std::ranges::any_of(context.store.awake_jobs(), is_running_child))
      return;
    control::launch_child(context.host.data_dir, job,
                          control::periodic_child_id(job.id, effect.due), {}, "");
  } catch (const std::exception& error) {
    log_line("cannot launch a child of job \"" + job.id + "\": " + error.what());
  }
}

}  // namespace supervisor
