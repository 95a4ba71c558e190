#include "cli/reports/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/reports/text.hpp"
#include "cli/screens/format.hpp"
#include "jobspec/support/unicode.hpp"

namespace cli {
namespace {

using model::EventType;

constexpr std::string_view activity_glyphs[] = {"·", "░", "▓", "█", "▒"};
constexpr int narrowest_bar = 20;
constexpr int widest_bar = 100;

// What a task does after an event. Nothing: it is dead, or between two runs.
std::optional<Activity> activity_after(EventType type, std::optional<Activity> before,
                                       bool has_ready) {
  const bool is_idle = !before || before == Activity::waiting;
  switch (type) {
    case EventType::received:
    case EventType::restarting: return Activity::waiting;
    case EventType::task_setup:
    case EventType::downloading_artifacts:
    case EventType::driver: return is_idle ? Activity::starting : before;
    case EventType::started: return has_ready ? Activity::starting : Activity::running;
    case EventType::ready: return Activity::ready;
    case EventType::waiting_for_shutdown_delay:
    case EventType::restart_signaled:
    case EventType::timed_out:
    case EventType::not_ready:
    case EventType::killing: return is_idle ? before : Activity::stopping;
    case EventType::terminated:
    case EventType::killed:
    case EventType::not_restarting:
    case EventType::driver_failure:
    case EventType::setup_failure: return std::nullopt;
    default: return before;
  }
}

// A run shows even if it is shorter than one cell.
std::string bar_of(const TaskRecord& task, const Extent& whole, int width) {
  std::vector<std::string_view> cells(width, " ");
  const auto cell_at = [&](model::Wall time) {
    return std::min(static_cast<int>(whole.share_at(time) * width), width - 1);
  };
  std::vector<Stretch> stretches = stretches_of(task, whole);
  std::ranges::stable_partition(stretches, [](const Stretch& stretch) {
    return stretch.activity != Activity::ready && stretch.activity != Activity::running;
  });
  for (const Stretch& stretch : stretches) {
    for (int cell = cell_at(stretch.from); cell <= cell_at(stretch.to); ++cell) {
      cells[cell] = activity_glyphs[static_cast<std::size_t>(stretch.activity)];
    }
  }
  std::string bar;
  for (const std::string_view cell : cells) bar += cell;
  return bar;
}

std::string text_legend() {
  std::string legend;
  for (std::size_t i = 0; i < std::size(activity_names); ++i) {
    legend += fmt::format("{}{} {}", i == 0 ? "" : "  ", activity_glyphs[i], activity_names[i]);
  }
  return legend;
}

}  // namespace

double Extent::share_at(model::Wall time) const {
  if (to <= from) return 0;
  return std::clamp(std::chrono::duration<double>(time - from) / length(), 0.0, 1.0);
}

Extent extent_of(std::span<const TaskRecord> tasks) {
  const model::Wall now = std::chrono::system_clock::now();
  Extent extent{now, model::Wall::min()};
  for (const TaskRecord& task : tasks) {
    if (task.events.empty()) continue;
    extent.from = std::min(extent.from, task.events.front().time);
    extent.to =
        std::max(extent.to, task.state.stage == model::Stage::dead ? task.events.back().time : now);
  }
  extent.to = std::max(extent.to, extent.from);
  return extent;
}

std::vector<Stretch> stretches_of(const TaskRecord& task, const Extent& whole) {
  std::vector<Stretch> stretches;
  std::optional<Activity> activity;
  for (const model::Event& event : task.events) {
    const auto next = activity_after(event.type, activity, task.member.spec->ready.has_value());
    if (next == activity) continue;
    if (activity) stretches.back().to = event.time;
    if (next) stretches.push_back({{event.time, event.time}, *next});
    activity = next;
  }
  if (activity) {
    stretches.back().to =
        task.state.stage == model::Stage::dead ? task.events.back().time : whole.to;
  }
  return stretches;
}

std::string timeline_text(std::span<const TaskRecord> tasks, int columns) {
  std::size_t label_width = 4;
  std::size_t result_width = 6;
  for (const TaskRecord& task : tasks) {
    label_width = std::max(label_width, jobspec::terminal_width(task.member.label));
    result_width = std::max(result_width, task.result_text().size());
  }
  const int width = std::clamp(columns - static_cast<int>(label_width + result_width) - 5,
                               narrowest_bar, widest_bar);
  const Extent whole = extent_of(tasks);
  std::vector<Row> rows = {
      {"Task", fmt::format("0{:>{}}", format_elapsed(whole.length()), width - 1), "Result"}};
  for (const TaskRecord& task : tasks) {
    rows.push_back({task.member.label, bar_of(task, whole, width), task.result_text()});
  }
  return format_table(rows) + '\n' + text_legend() + '\n';
}

}  // namespace cli
