#include <fmt/core.h>

#include <algorithm>

#include "cli/logs/request.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/remote/commands.hpp"
#include "cli/remote/lookup.hpp"
#include "cli/remote/options.hpp"
#include "cli/remote/retry.hpp"
#include "cli/remote/task_log.hpp"

namespace cli::remote {
namespace {

// One stream, copied byte for byte.
struct Copy {
  TaskLog log;
  bool goes_to_stderr = false;
  bool has_begun = false;

  void catch_up(const LogRequest& request) {
    const auto show = goes_to_stderr ? print_error : print;
    if (!has_begun && request.last_bytes) show(log.last_bytes(*request.last_bytes));
    if (!has_begun && request.last_lines) show(log.last_lines(*request.last_lines));
    const auto on_bytes = [&](std::string_view bytes) {
      has_begun = true;
      show(bytes);
    };
    // What was gone before the command began is not missed.
    const auto on_gap = [&] {
      if (has_begun) report_warning(describe_rotation(log.stream()));
    };
    has_begun |= request.last_bytes || request.last_lines;
    log.read({on_bytes, on_gap});
    has_begun = true;
  }
};

// An allocation has no task states until its node has taken it up.
std::string chosen_task(const Alloc& alloc, const std::optional<std::string>& name) {
  model::Alloc planned = alloc.state;
  planned.tasks.clear();
  for (const Json& task : group_of(alloc)["Tasks"].items()) {
    planned.tasks.push_back({.name = task["Name"].text()});
  }
  return choose_task(planned, name).name;
}

void require_logs(const Alloc& alloc, const std::string& name) {
  for (const Json& task : group_of(alloc)["Tasks"].items()) {
    if (task["Name"].text() != name || !task["LogConfig"]["Disabled"].flag()) continue;
    throw std::runtime_error(
        fmt::format("task \"{}\" keeps no logs: its logs block disables them", name));
  }
}

model::TaskState state_of(const Alloc& alloc, const std::string& name) {
  const model::TaskState* found = alloc.state.find_task(name);
  model::TaskState state = found != nullptr ? *found : model::TaskState{.name = name};
  if (alloc.state.is_over()) state.stage = model::Stage::dead;
  return state;
}

void require_started(const model::TaskState& task) {
  if (task.started_at) return;
  if (task.trouble) throw std::runtime_error(task.trouble->message);
  throw std::runtime_error(
      fmt::format("task \"{}\" {}", task.name,
                  task.stage == model::Stage::dead ? "never started" : "has not started yet"));
}

}  // namespace

int alloc_logs(const Arguments& arguments) {
  const LogRequest request = log_request(arguments);
  const Cluster cluster(connection_from(arguments));
  const Alloc alloc = chosen_alloc(cluster, arguments, request.task);
  const std::string name = chosen_task(alloc, request.task);
  require_logs(alloc, name);
  std::vector<Copy> copies;
  copies.reserve(request.streams.size());
  for (const store::Stream stream : request.streams) {
    copies.push_back({TaskLog(cluster, alloc.state.id, name, stream), !copies.empty()});
  }
  model::TaskState task = state_of(alloc, name);
  if (arguments.has("f") && task.stage != model::Stage::dead) {
    const std::string path = alloc_path(alloc.state.id);
    keep_looking(cluster, path, std::chrono::milliseconds(250), [&] {
      task = state_of(read_alloc(cluster.get(path)), name);
      for (Copy& copy : copies) {
        if (task.started_at) copy.catch_up(request);
      }
      return task.stage == model::Stage::dead;
    });
    await_log_flush();
  }
  require_started(task);
  for (Copy& copy : copies) copy.catch_up(request);
  return 0;
}

}  // namespace cli::remote
