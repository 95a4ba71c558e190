#include "cli/reports/reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <functional>

#include "cli/reports/event_line.hpp"
#include "cli/reports/junit.hpp"
#include "cli/reports/output_dir.hpp"
#include "cli/reports/record.hpp"
#include "cli/reports/timeline.hpp"
#include "jobspec/support/text.hpp"
#include "model/ids.hpp"

namespace cli {
namespace {

std::string event_lines(const JobRecord& job) {
  std::vector<std::pair<const Member*, const model::Event*>> events;
  for (const TaskRecord& task : job.tasks) {
    for (const model::Event& event : task.events) events.emplace_back(&task.member, &event);
  }
  std::ranges::stable_sort(events, {}, [](const auto& entry) { return entry.second->time; });
  std::string text;
  for (const auto& [member, event] : events) text += event_line(*member, *event);
  return text;
}

void copy_log(const Log& log, OutputDir& folder, const std::string& name) {
  const os::Fd file = folder.create(name);
  for (std::uint64_t position = 0, end = log.end(); position < end;) {
    Log::Piece piece = log.read(position, end);
    const std::uint64_t missed = piece.start - std::exchange(position, piece.end());
    if (missed > 0)
      piece.bytes.insert(0, fmt::format("[{}]\n", describe_gap(log.stream(), missed)));
    if (!os::write_all(file.get(), piece.bytes))
      os::throw_errno("cannot write " + folder.path_of(name));
  }
}

// The newest of each task is LABEL.stdout.log. Earlier ones have their allocation's id too.
void copy_logs(const JobRecord& job, OutputDir& folder) {
  folder.make_folder("logs");
  folder.clear_folder("logs");
  std::map<std::string, int> uses;
  for (auto task = job.tasks.rbegin(); task != job.tasks.rend(); ++task) {
    if (!task->state.started_at || task->member.spec->logs.disabled) continue;
    std::string name = jobspec::replace_all(task->member.label, "/", "_");
    if (uses[name]++ > 0) name += '.' + model::short_id(task->member.alloc_id);
    for (const store::Stream stream : {store::Stream::out, store::Stream::err}) {
      copy_log(task->member.log(stream), folder,
               fmt::format("logs/{}.{}.log", name, name_of(stream)));
    }
  }
}

}  // namespace

void write_reports(store::Store& store, const model::JobState& state) {
  if (state.options.output_dir.empty() || !state.verdict) return;
  Roster roster(store, state.id);
  const JobRecord job =
      record_job(store, roster, state.id, *state.verdict, allocs_of_this_life(store, state));
  OutputDir folder(state.options.output_dir);
  const std::function<void()> steps[] = {
      [&] { folder.write("junit.xml", junit_xml(job)); },
      [&] { folder.write("events.jsonl", event_lines(job)); },
      [&] { folder.write("timeline.html", timeline_html(job)); },
      [&] { copy_logs(job, folder); },
      [&] { folder.save_ledger(); },
  };
  std::exception_ptr first_failure;
  for (const auto& step : steps) {
    try {
      step();
    } catch (const std::exception&) {
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace cli
