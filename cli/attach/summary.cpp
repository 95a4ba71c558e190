#include "cli/attach/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/reports/text.hpp"
#include "cli/screens/format.hpp"
#include "jobspec/support/text.hpp"
#include "model/ids.hpp"
#include "setup/ports.hpp"

namespace cli {
namespace {

constexpr std::uint64_t last_lines_shown = 10;
constexpr std::size_t most_named = 5;

std::string list_briefly(std::vector<std::string> items, std::string_view separator) {
  if (const std::size_t count = items.size(); count > most_named) {
    items.resize(most_named);
    items.push_back(fmt::format("and {} more", count - most_named));
  }
  return jobspec::join(items, separator);
}

template <class Test>
std::string labels_where(const JobRecord& job, Test test) {
  std::vector<std::string> labels;
  for (const TaskRecord& task : job.tasks) {
    if (test(task) && std::ranges::count(labels, task.member.label) == 0) {
      labels.push_back(task.member.label);
    }
  }
  return list_briefly(std::move(labels), ", ");
}

std::string task_table(const JobRecord& job, bool has_full_ids) {
  if (job.tasks.empty()) return "";
  std::vector<Row> rows = {{"Task", "Result", "Time", "Restarts", "Allocation"}};
  for (const TaskRecord& task : job.tasks) {
    const std::optional<model::Duration> elapsed = task.elapsed();
    rows.push_back({task.member.label, task.result_text(), elapsed ? format_elapsed(*elapsed) : "-",
                    std::to_string(task.state.restarts),
                    has_full_ids ? task.member.alloc_id : model::short_id(task.member.alloc_id)});
  }
  return format_table(rows) + '\n';
}

std::string last_words_of(const TaskRecord& task) {
  std::string text;
  for (const store::Stream stream : {store::Stream::out, store::Stream::err}) {
    std::string output = task.last_output(stream, last_lines_shown);
    if (output.empty()) continue;
    output.pop_back();
    text += fmt::format("Last output of {} ({}):\n  | {}\n", task.member.label, name_of(stream),
                        jobspec::replace_all(output, "\n", "\n  | "));
  }
  return text;
}

std::string awaited_of(const model::TaskState& task) {
  const std::string detail = task.waiting_for.empty() ? "" : " (" + task.waiting_for + ")";
  if (task.ending) return task.name + " to stop";
  if (task.stage == model::Stage::starting) return task.name + " to start" + detail;
  if (task.stage == model::Stage::delayed) return task.name + " to restart";
  return task.ready_by ? task.name + " to be ready" + detail : "";
}

void add_awaited(const model::Alloc& alloc, std::vector<std::string>& awaited) {
  if (alloc.follow_up && alloc.next_id.empty()) {
    awaited.push_back(fmt::format("a new allocation of {} at {}", alloc.group,
                                  format_time(alloc.follow_up->due_wall)));
  }
  if (alloc.is_over()) return;
  const std::size_t before = awaited.size();
  for (const model::TaskState& task : alloc.tasks) {
    if (std::string text = awaited_of(task); !text.empty()) awaited.push_back(std::move(text));
  }
  for (const model::CheckState& check : alloc.checks) {
    if (check.status == model::CheckStatus::success || awaited.size() > before) continue;
    awaited.push_back(fmt::format("the checks of {} to pass{}",
                                  check.task.empty() ? alloc.group : check.task,
                                  check.output.empty() ? "" : " (" + check.output + ")"));
  }
}

}  // namespace

std::vector<std::string> announcement(const std::string& job_id, const control::Accepted& accepted,
                                      bool is_verbose) {
  std::vector<std::string> lines;
  if (accepted.began_life) {
    lines.push_back(fmt::format("Running job \"{}\"", job_id));
  } else if (accepted.changed) {
    lines.push_back(fmt::format("Updating job \"{}\" to version {}", job_id, accepted.job_version));
  } else {
    lines.push_back(fmt::format("Job \"{}\" is unchanged", job_id));
  }
  if (is_verbose) lines.push_back("Evaluation ID: " + accepted.eval_id);
  lines.insert(lines.end(), accepted.notes.begin(), accepted.notes.end());
  return lines;
}

std::vector<std::string> hints_for(const JobRecord& job) {
  std::vector<std::string> hints;
  const std::string retried = labels_where(job, [](const TaskRecord& task) {
    return task.retries() > 0 || (task.is_replaced && task.state.failed);
  });
  if (job.has_passed() && !retried.empty()) {
    hints.push_back(fmt::format("The job passed only after a retry of {}.", retried));
  }
  const std::string killed = labels_where(job, [](const TaskRecord& task) {
    return task.state.needed_sigkill && task.member.spec->driver == "docker" &&
           task.member.spec->config_json.find("\"init\":true") == std::string::npos;
  });
  if (!killed.empty()) {
    hints.push_back(fmt::format(
        "Stopping {} took the whole kill_timeout. A container's first process ignores signals that "
        "it has no handler for: set init = true in the task's config.",
        killed));
  }
  return hints;
}

std::string format_summary(const JobRecord& job, bool has_full_ids) {
  std::string text = '\n' + task_table(job, has_full_ids);
  for (const std::string& hint : hints_for(job)) text += "Note: " + hint + '\n';
  text += as_text(job.headline()) + '\n';
  if (const TaskRecord* culprit = job.culprit()) text += last_words_of(*culprit);
  return text;
}

std::string format_waiting(std::span<const model::Alloc> allocs) {
  std::vector<std::string> awaited;
  for (const model::Alloc& alloc : allocs) add_awaited(alloc, awaited);
  if (awaited.empty()) return "";
  return jobspec::printable("Waiting for " + list_briefly(std::move(awaited), "; "));
}

std::vector<std::string> format_addresses(std::span<const model::Alloc> allocs) {
  constexpr std::size_t most_shown = 8;
  std::vector<std::string> lines;
  for (const model::Alloc& alloc : allocs) {
    if (alloc.wind_down || alloc.network.ports.empty() || lines.size() == most_shown) continue;
    std::vector<std::string> ports;
    ports.reserve(alloc.network.ports.size());
    for (const model::AssignedPort& port : alloc.network.ports) {
      ports.push_back(port.label + " at " + setup::host_and_port(port.ip, port.port));
    }
    lines.push_back(fmt::format("{} has {}", alloc.name(), jobspec::join(ports, ", ")));
  }
  return lines;
}

}  // namespace cli
