#include <fmt/core.h>

#include <thread>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/output.hpp"
#include "control/client.hpp"
#include "housekeeping/housekeeping.hpp"

namespace cli {
namespace {

// One job's trouble does not keep the others down.
bool resume(const store::DataDir& data_dir, const std::string& job_id) {
  try {
    control::Client(data_dir, job_id).ask(model::request::Attach{});
    say(fmt::format("Resumed job \"{}\".", job_id));
    return true;
  } catch (const std::exception& error) {
    report_error(fmt::format("cannot resume job \"{}\": {}", job_id, error.what()));
    return false;
  }
}

int system_resume(const Arguments& arguments) {
  const store::DataDir data_dir = arguments.data_dir();
  std::optional<store::Store> store = store::Store::open_for_reading(data_dir);
  std::vector<std::string> ids = store ? store->awake_jobs() : decltype(ids)();
  std::erase_if(ids, [&](const std::string& id) { return data_dir.is_supervised(id); });
  if (ids.empty()) say("No job needs to be resumed.");
  int exit_code = 0;
  for (const std::string& id : ids) {
    if (!resume(data_dir, id)) exit_code = 1;
  }
  return exit_code;
}

// A finished job's supervisor keeps its lock for a moment after `job run` has returned.
void let_supervisors_leave(store::Store& store) {
  using namespace std::chrono_literals;
  std::chrono::milliseconds pause = 1ms;
  for (const store::JobSummary& job : store.jobs()) {
    if (!job.status.starts_with("dead")) continue;
    for (; pause < 2s && store.data_dir().is_supervised(job.id); pause *= 2) {
      std::this_thread::sleep_for(pause);
    }
  }
}

int system_gc(const Arguments& arguments) {
  housekeeping::Collected collected;
  if (store::Store::open_for_reading(arguments.data_dir())) {
    store::Store store = store::Store::open_for_writing(arguments.data_dir());
    let_supervisors_leave(store);
    collected = housekeeping::collect_all(store);
  }
  say(fmt::format("Removed {} and {}, which held {}.", format_count(collected.jobs, "job"),
                  format_count(collected.allocs, "allocation"), format_bytes(collected.bytes)));
  for (const std::string& folder : collected.stuck) report_error("cannot remove " + folder);
  return collected.stuck.empty() ? 0 : 1;
}

}  // namespace

void add_system_commands(Commands& commands) {
  commands.push_back({.name = "system resume",
                      .summary = "Start the jobs again that a reboot has interrupted",
                      .description = "Starts a supervisor for each job that is wanted but has "
                                     "none. Its allocations start again from prestart. Jobs that "
                                     "have finished or were stopped stay as they are.",
                      .run = system_resume});
  commands.push_back({.name = "system gc",
                      .summary = "Remove all finished jobs, with their folders and logs",
                      .description = "Live jobs, volumes and variables stay. Without this command, "
                                     "the oldest finished allocations are removed once there are "
                                     "more than 20,000 of them or they hold more than 2 GiB.",
                      .run = system_gc});
}

}  // namespace cli
