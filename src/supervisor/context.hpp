#pragma once

#include <string_view>
#include <vector>

#include "model/input.hpp"
#include "os/loop.hpp"
#include "setup/task_context.hpp"
#include "store/store.hpp"
#include "supervisor/errand.hpp"
#include "supervisor/main.hpp"
#include "supervisor/spawner.hpp"

namespace supervisor {

// What the parts of a supervisor share. They read the job, and change it only through the inbox.
struct Context {
  os::Loop& loop;
  Spawner& spawner;
  store::Store& store;
  const Writers& writers;
  const model::JobState& job;
  setup::Host host;
  std::vector<model::input::Any> inbox;
  bool is_data_dir_gone = false;

  [[nodiscard]] Subject subject(const std::string& alloc_id, const std::string& task = "") const {
    return {host.data_dir.root(), job.options, alloc_id, task};
  }
};

// To the data dir's supervisor.log.
void log_line(std::string_view message);
// For work whose failure nobody waits to hear of.
void logging_failure(const std::function<void()>& work);

}  // namespace supervisor
