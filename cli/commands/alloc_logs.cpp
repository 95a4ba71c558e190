#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/logs/change_watch.hpp"
#include "cli/logs/request.hpp"
#include "cli/logs/roster.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/remote/commands.hpp"
#include "cli/reports/text.hpp"

namespace cli {
namespace {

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

std::uint64_t first_position(const LogRequest& request, const Log& log) {
  const std::uint64_t oldest = log.oldest().value_or(0);
  if (request.last_lines)
    return log.start_of_last_lines(*request.last_lines, oldest, log.end(oldest));
  if (!request.last_bytes) return oldest;
  const std::uint64_t end = log.end(oldest);
  return end - std::min(end - oldest, *request.last_bytes);
}

std::vector<Copy> chosen_copies(const LogRequest& request, const Member& member) {
  std::vector<Copy> copies;
  for (const store::Stream stream : request.streams) {
    const Log log = member.log(stream);
    copies.push_back({log, first_position(request, log), !copies.empty()});
  }
  return copies;
}

Member chosen_member(store::Store& store, const Arguments& arguments,
                     const std::optional<std::string>& name) {
  const model::Alloc alloc = chosen_alloc(store, arguments, name);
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
  if (remote::is_chosen(arguments)) return remote::alloc_logs(arguments);
  const LogRequest request = log_request(arguments);
  store::Store store = open_store(arguments);
  const Member member = chosen_member(store, arguments, request.task);
  if (member.spec->logs.disabled) {
    throw std::runtime_error(
        fmt::format("task \"{}\" keeps no logs: its logs block disables them", member.spec->name));
  }
  std::vector<Copy> copies = chosen_copies(request, member);
  if (arguments.has("f") && can_follow(store, member.job_id))
    follow_until_dead(store, member, copies);
  for (Copy& copy : copies) copy.catch_up();
  if (std::ranges::all_of(copies, [](const Copy& copy) { return copy.position == 0; })) {
    explain_if_never_started(store, member);
  }
  return 0;
}

}  // namespace

void add_alloc_logs_command(Commands& commands) {
  commands.push_back(
      {.name = "alloc logs",
       .summary = "Print one task's output as it was written",
       .description =
           "With no ALLOC, the latest allocation. TASK may be left out if there is only one.",
       .operands = {{"ALLOC", Operand::Kind::alloc, Operand::Count::optional},
                    {"TASK", Operand::Kind::task, Operand::Count::optional}},
       .flags = remote::with_cluster_flags(
           {{"stdout", "", "Show standard output (the default)"},
            {"stderr", "", "Show standard error"},
            {"f", "", "Follow until the task is dead; both streams unless one is chosen"},
            {"tail", "", "Start near the end: at the last 10 lines, unless -n or -c is given"},
            {"n", "LINES", "Start this many lines before the end"},
            {"c", "BYTES", "Start this many bytes before the end"},
            job_flag,
            {"task", "TASK", "The task, in place of the operand"}}),
       .run = print_alloc_logs});
}

}  // namespace cli
