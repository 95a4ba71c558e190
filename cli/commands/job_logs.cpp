#include <algorithm>
#include <cerrno>

#include "cli/attach/printer.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"

namespace cli {
namespace {

// With those of its children, which run a periodic or parameterized job's tasks.
std::vector<model::Alloc> allocs_to_replay(store::Store& store, const model::JobState& job) {
  std::vector<model::Alloc> allocs = allocs_of_this_life(store, job);
  for (const store::JobSummary& child : children_of(store, job.id)) {
    std::ranges::move(store.allocs_of(child.id), std::back_inserter(allocs));
  }
  return allocs;
}

bool is_live(store::Store& store, const std::string& job_id) {
  const std::vector<store::JobSummary> jobs = store.jobs(job_id);
  return !jobs.empty() && jobs.front().id == job_id && !jobs.front().status.starts_with("dead");
}

void flush_or_throw(Console& console) {
  console.flush();
  errno = console.error(store::Stream::out);
  if (errno == EPIPE) throw PipeClosed();
  if (errno != 0) os::throw_errno("cannot write to standard output");
}

int print_job_logs(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands.at(0));
  const std::optional<std::string> task = arguments.value("task");
  if (task) require_task(job.spec(), *task);
  Console console;
  Printer printer(console, {.events = Printer::Events::failed_starts, .only_task = task});
  Feed feed(store, job.id, printer);
  feed.replay([&] { return allocs_to_replay(store, job); });
  if (arguments.has("f") && can_follow(store, job.id)) {
    feed.watch_database();
    for (feed.catch_up(); is_live(store, job.id); feed.catch_up()) {
      flush_or_throw(console);
      os::wait_readable({feed.fd()}, feed.patience());
    }
  }
  feed.finish();
  console.finish();
  flush_or_throw(console);
  return 0;
}

}  // namespace

void add_job_logs_command(Commands& commands) {
  commands.push_back(
      {.name = "job logs",
       .summary = "Print the output of all of a job's tasks, labelled",
       .description = "It covers every run since the job was last started, replaced allocations "
                      "included. Each line keeps its stream.",
       .operands = {job_operand},
       .flags = {{"f", "", "Follow the output until the job has ended"},
                 {"task", "TASK", "Show only this task"}},
       .run = print_job_logs});
}

}  // namespace cli
