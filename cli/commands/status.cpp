#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/remote/commands.hpp"
#include "cli/reports/timeline.hpp"
#include "cli/views/json.hpp"
#include "cli/views/usage.hpp"
#include "os/terminal.hpp"

// The commands that only look. They read the database and start nothing.
namespace cli {
namespace {

constexpr const char* no_supervisor_mark = " (no supervisor)";

void warn_of_no_supervisor(const std::string& job_id) {
  report_warning(fmt::format(
      "job \"{}\" is wanted but has no supervisor, as after a reboot, so this is its last known "
      "state. `runner system resume` starts it again.",
      job_id));
}

void warn_if_unsupervised(store::Store& store, const std::string& job_id) {
  if (lacks_supervisor(store, job_id)) warn_of_no_supervisor(job_id);
}

int list_jobs(const Arguments& arguments) {
  if (arguments.has("short") || arguments.has("verbose")) {
    throw std::runtime_error("-short and -verbose need a job's id");
  }
  std::optional<store::Store> store = store::Store::open_for_reading(arguments.data_dir());
  const std::vector<store::JobSummary> jobs = store ? store->jobs() : decltype(jobs)();
  std::vector<JobLine> lines;
  std::vector<std::string> unsupervised;
  for (const store::JobSummary& job : jobs) {
    lines.push_back(job_line(job));
    if (store && job.needs_supervisor && lacks_supervisor(*store, job.id)) {
      lines.back().status += no_supervisor_mark;
      unsupervised.push_back(job.id);
    }
  }
  print(arguments.has("json") ? job_list_json(jobs, unsupervised) : job_list_screen(lines));
  std::ranges::for_each(unsupervised, warn_of_no_supervisor);
  return 0;
}

int job_status(const Arguments& arguments) {
  arguments.forbid_with("json", {"short", "verbose"});
  if (remote::is_chosen(arguments)) return remote::job_status(arguments);
  if (arguments.operands.empty()) return list_jobs(arguments);
  store::Store store = open_store(arguments);
  JobView view;
  std::string json;
  store.snapshot([&] {
    const model::JobState job = find_job(store, arguments.operands[0]);
    view = job_view(store, job);
    if (arguments.has("json")) json = job_status_json(store, job, view);
  });
  const bool is_unsupervised = lacks_supervisor(store, view.line.id);
  if (is_unsupervised) view.line.status += no_supervisor_mark;
  const auto screen = arguments.has("short") ? short_job_screen : job_screen;
  print(arguments.has("json") ? json : screen(view, style_for(arguments)));
  if (is_unsupervised) warn_of_no_supervisor(view.line.id);
  return 0;
}

int job_allocs(const Arguments& arguments) {
  arguments.forbid_with("json", {"verbose"});
  store::Store store = open_store(arguments);
  std::string job_id;
  std::string text;
  store.snapshot([&] {
    job_id = find_job_id(store, arguments.operands[0]);
    const std::vector<model::Alloc> allocs = store.allocs_of(job_id);
    text = arguments.has("json")
               ? alloc_list_json(store, allocs)
               : alloc_list_screen(alloc_lines(allocs, store.node_id()), style_for(arguments));
  });
  print(text);
  warn_if_unsupervised(store, job_id);
  return 0;
}

AllocRecord find_record(store::Store& store, const Arguments& arguments) {
  AllocRecord record;
  store.snapshot([&] { record = read_record(store, chosen_alloc(store, arguments)); });
  return record;
}

std::string alloc_status_text(const AllocRecord& record, const Arguments& arguments) {
  AllocView view = alloc_view(record);
  if (arguments.has("short")) return short_alloc_screen(view, style_for(arguments));
  if (arguments.has("stats")) {
    add_usage(view, record, CpuPeriod::just_now);
  } else if (!arguments.has("json")) {
    add_usage(view, record, CpuPeriod::since_start);
  }
  if (arguments.has("json")) return alloc_json(record, view);
  return alloc_screen(view, style_for(arguments),
                      arguments.has("stats") ? Stats::show : Stats::hide);
}

std::string alloc_timeline(store::Store& store, const model::Alloc& alloc) {
  Roster roster(store, alloc.job_id);
  return timeline_text(record_tasks(store, roster, alloc),
                       os::terminal_size(STDOUT_FILENO).value_or(os::TerminalSize()).columns);
}

int alloc_status(const Arguments& arguments) {
  arguments.forbid_with("json", {"short", "verbose"});
  arguments.forbid_with("short", {"stats"});
  arguments.forbid_with("timeline", {"json", "short", "stats", "verbose"});
  if (remote::is_chosen(arguments)) return remote::alloc_status(arguments);
  store::Store store = open_store(arguments);
  const AllocRecord record = find_record(store, arguments);
  print(arguments.has("timeline") ? alloc_timeline(store, record.alloc)
                                  : alloc_status_text(record, arguments));
  warn_if_unsupervised(store, record.alloc.job_id);
  return 0;
}

int alloc_checks(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const AllocRecord record = find_record(store, arguments);
  const std::vector<CheckView> checks = check_views(record);
  print(arguments.has("json") ? checks_json(checks) : checks_screen(checks));
  warn_if_unsupervised(store, record.alloc.job_id);
  return 0;
}

}  // namespace

void add_status_commands(Commands& commands) {
  const Operand any_alloc{"ALLOC", Operand::Kind::alloc, Operand::Count::optional};
  commands.push_back({.name = "job status",
                      .summary = "List the jobs, or show one",
                      .operands = {{"JOB", Operand::Kind::job, Operand::Count::optional}},
                      .flags = remote::with_cluster_flags(
                          {json_flag,
                           {"short", "", "Leave out the summary and the allocations"},
                           {"verbose", "", "Show whole ids and exact times"}}),
                      .run = job_status});
  commands.push_back({.name = "job allocs",
                      .summary = "List a job's allocations, newest first",
                      .operands = {job_operand},
                      .flags = {json_flag, {"verbose", "", "Show whole ids and exact times"}},
                      .run = job_allocs});
  commands.push_back(
      {.name = "alloc status",
       .summary = "Show an allocation's tasks, events and resource use",
       .description =
           "With no id, it shows the latest allocation. Each task has its last ten events. CPU use "
           "is the average since the task started; -stats measures it now.",
       .operands = {any_alloc},
       .flags = remote::with_cluster_flags(
           {job_flag,
            json_flag,
            {"short", "", "Show one line for each task"},
            {"stats", "", "Measure for a quarter of a second, and show CPU and memory in full"},
            {"timeline", "", "Draw a bar for each task, from waiting to stopping"},
            {"verbose", "", "Show every event, whole ids and exact times"}}),
       .run = alloc_status});
  commands.push_back({.name = "alloc checks",
                      .summary = "Show the latest results of an allocation's service checks",
                      .operands = {any_alloc},
                      .flags = {job_flag, json_flag},
                      .run = alloc_checks});
}

}  // namespace cli
