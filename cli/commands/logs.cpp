#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>

#include "cli/attach/printer.hpp"
#include "cli/commands/commands.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/reports/text.hpp"

namespace cli {
namespace {

using store::Stream;

constexpr long long default_tail_lines = 10;

// With no supervisor nothing would ever end the wait.
bool can_follow(store::Store& store, const std::string& job_id) {
  if (store.data_dir().is_supervised(job_id)) return true;
  const std::optional<model::JobState> job = store.job(job_id);
  if (!job || !job->needs_supervisor()) return true;
  report_warning(fmt::format("job \"{}\" is not running; see `runner system resume`", job_id));
  return false;
}

// One stream of `alloc logs`, copied byte for byte.
struct Copy {
  Log log;
  std::uint64_t position = 0;
  bool goes_to_stderr = false;

  void catch_up() {
    for (const std::uint64_t end = log.end(position); position < end;) {
      const Log::Piece piece = log.read(position, end);
      if (piece.start > position)
        report_warning(describe_gap(log.stream(), piece.start - position));
      (goes_to_stderr ? print_error : print)(piece.bytes);
      position = piece.end();
    }
  }
};

std::uint64_t first_position(const Arguments& arguments, const Log& log) {
  const std::uint64_t oldest = log.oldest().value_or(0);
  if (!arguments.has("tail") && !arguments.has("n") && !arguments.has("c")) return oldest;
  const std::uint64_t end = log.end(oldest);
  if (const std::optional<long long> bytes = arguments.number("c")) {
    return end - std::min<std::uint64_t>(end - oldest, *bytes);
  }
  return log.start_of_last_lines(arguments.number("n").value_or(default_tail_lines), oldest, end);
}

// Following shows both streams, each on its own, unless one is asked for.
std::vector<Copy> chosen_copies(const Arguments& arguments, const Member& member) {
  const bool follows_both =
      arguments.has("f") && !arguments.has("stdout") && !arguments.has("stderr");
  std::vector<Copy> copies;
  if (arguments.is_on("stdout", !arguments.has("stderr")))
    copies.push_back({member.log(Stream::out)});
  if (arguments.is_on("stderr", follows_both)) {
    copies.push_back({.log = member.log(Stream::err), .goes_to_stderr = !copies.empty()});
  }
  if (copies.empty()) throw std::runtime_error("-stdout=false needs -stderr");
  for (Copy& copy : copies) copy.position = first_position(arguments, copy.log);
  return copies;
}

Member chosen_member(store::Store& store, const Arguments& arguments) {
  if (arguments.has("task") && arguments.operand(1))
    throw std::runtime_error("the task is named twice");
  const auto name = arguments.has("task") ? arguments.value("task") : arguments.operand(1);
  if (arguments.has("job") && !arguments.operand(0))
    throw std::runtime_error("-job needs a job's id");
  const model::Alloc alloc = arguments.has("job")
                                 ? find_alloc_of_job(store, arguments.operands.at(0), name)
                                 : find_alloc(store, arguments.operand(0));
  const std::string& task = choose_task(alloc, name).name;
  for (Member& member : Roster(store, alloc.job_id).members_of(alloc)) {
    if (member.spec->name == task) return std::move(member);
  }
  throw std::runtime_error(fmt::format("task \"{}\" is no longer part of the job", task));
}

std::optional<model::TaskState> state_of(store::Store& store, const Member& member) {
  const std::optional<model::Alloc> alloc = store.alloc(member.alloc_id);
  const model::TaskState* task = alloc ? alloc->find_task(member.spec->name) : nullptr;
  return task != nullptr ? std::optional(*task) : std::nullopt;
}

void follow_until_dead(store::Store& store, const Member& member, std::vector<Copy>& copies) {
  ChangeWatch watch;
  watch.add(member.logs_folder);
  watch.add_database(store.data_dir());
  const auto is_outside_logs = [&](const std::string& path) {
    return !path.starts_with(member.logs_folder);
  };
  for (bool has_news = true;;) {
    if (has_news) {
      const std::optional<model::TaskState> state = state_of(store, member);
      if (!state || state->stage == model::Stage::dead) return;
    }
    for (Copy& copy : copies) copy.catch_up();
    const Patience patience = watch.patience();
    os::wait_readable({watch.fd()}, patience);
    const ChangeWatch::Changes changes = watch.take();
    has_news = patience || std::ranges::any_of(changes.paths, is_outside_logs);
  }
}

void explain_if_never_started(store::Store& store, const Member& member) {
  const std::optional<model::TaskState> state = state_of(store, member);
  if (!state || state->started_at) return;
  const std::vector<model::Event> events = store.events_of(member.alloc_id, state->name);
  const auto failure = std::ranges::find_if(events.rbegin(), events.rend(), explains_failed_start);
  if (failure != events.rend()) {
    throw std::runtime_error(
        fmt::format("task \"{}\" could not start: {}", state->name, describe(*failure)));
  }
  const bool is_dead = state->stage == model::Stage::dead;
  const std::string why = state->trouble                ? state->trouble->message
                          : !state->waiting_for.empty() ? state->waiting_for
                          : is_dead && !events.empty()  ? describe(events.back())
                                                        : "";
  throw std::runtime_error(fmt::format("task \"{}\" {}{}{}", state->name,
                                       is_dead ? "never started" : "has not started yet",
                                       why.empty() ? "" : ": ", why));
}

int print_alloc_logs(const Arguments& arguments) {
  arguments.forbid_with("n", {"c"});
  store::Store store = open_store(arguments);
  const Member member = chosen_member(store, arguments);
  if (member.spec->logs.disabled) {
    throw std::runtime_error(
        fmt::format("task \"{}\" keeps no logs: its logs block disables them", member.spec->name));
  }
  std::vector<Copy> copies = chosen_copies(arguments, member);
  if (arguments.has("f") && can_follow(store, member.job_id))
    follow_until_dead(store, member, copies);
  for (Copy& copy : copies) copy.catch_up();
  if (std::ranges::all_of(copies, [](const Copy& copy) { return copy.position == 0; })) {
    explain_if_never_started(store, member);
  }
  return 0;
}

// With those of its children, which run a periodic or parameterized job's tasks.
std::vector<model::Alloc> allocs_to_replay(store::Store& store, const model::JobState& job) {
  std::vector<model::Alloc> allocs = allocs_of_this_life(store, job);
  for (const store::JobSummary& other : store.jobs(job.id)) {
    if (other.parent_id != job.id) continue;
    std::ranges::move(store.allocs_of(other.id), std::back_inserter(allocs));
  }
  return allocs;
}

void require_task(const model::JobState& job, const std::string& name) {
  std::vector<std::string> names;
  for (const jobspec::Group& group : job.spec().groups) {
    for (const jobspec::Task& task : group.tasks) names.push_back(task.name);
  }
  if (std::ranges::count(names, name) > 0) return;
  throw std::runtime_error(fmt::format("job \"{}\" has {}", job.id, no_such("task", name, names)));
}

bool is_live(store::Store& store, const std::string& job_id) {
  const std::vector<store::JobSummary> jobs = store.jobs(job_id);
  return !jobs.empty() && jobs.front().id == job_id && !jobs.front().status.starts_with("dead");
}

void flush_or_throw(Console& console) {
  console.flush();
  errno = console.error(Stream::out);
  if (errno == EPIPE) throw PipeClosed();
  if (errno != 0) os::throw_errno("cannot write to standard output");
}

int print_job_logs(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands.at(0));
  const std::optional<std::string> task = arguments.value("task");
  if (task) require_task(job, *task);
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

void add_log_commands(Commands& commands) {
  commands.push_back(
      {.name = "job logs",
       .summary = "Print the output of all of a job's tasks, labelled",
       .description = "It covers every run since the job was last started, replaced allocations "
                      "included. Each line keeps its stream.",
       .operands = {{"JOB", Operand::Kind::job}},
       .flags = {{"f", "", "Follow the output until the job has ended"},
                 {"task", "TASK", "Show only this task"}},
       .run = print_job_logs});
  commands.push_back(
      {.name = "alloc logs",
       .summary = "Print one task's output as it was written",
       .description =
           "With no ALLOC, the latest allocation. TASK may be left out if there is only one.",
       .operands = {{"ALLOC", Operand::Kind::alloc, Operand::Count::optional},
                    {"TASK", Operand::Kind::task, Operand::Count::optional}},
       .flags = {{"stdout", "", "Show standard output (the default)"},
                 {"stderr", "", "Show standard error"},
                 {"f", "", "Follow until the task is dead; both streams unless one is chosen"},
                 {"tail", "", "Start near the end: at the last 10 lines, unless -n or -c is given"},
                 {"n", "LINES", "Start this many lines before the end"},
                 {"c", "BYTES", "Start this many bytes before the end"},
                 {"job", "", "ALLOC is a job's id: use its newest allocation"},
                 {"task", "TASK", "The task, in place of the operand"}},
       .run = print_alloc_logs});
}

}  // namespace cli
