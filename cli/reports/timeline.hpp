#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/reports/record.hpp"

// A bar for each task, over the time that the job took.
namespace cli {

// A task with a `ready` block is starting until it is ready. Any other goes straight to running.
enum class Activity { waiting, starting, ready, running, stopping };
inline constexpr std::string_view activity_names[] = {"waiting", "starting", "ready", "running",
                                                      "stopping"};

struct Extent {
  model::Wall from;
  model::Wall to;

  [[nodiscard]] model::Duration length() const { return to - from; }
  // Where a time lies in it, from 0 to 1.
  [[nodiscard]] double share_at(model::Wall time) const;
};

struct Stretch : Extent {
  Activity activity = Activity::waiting;
};

// From the first event to the last, or to now while a task is not dead.
[[nodiscard]] Extent extent_of(std::span<const TaskRecord> tasks);
[[nodiscard]] std::vector<Stretch> stretches_of(const TaskRecord& task, const Extent& whole);

// For a terminal of that width.
[[nodiscard]] std::string timeline_text(std::span<const TaskRecord> tasks, int columns);
// One page that loads nothing and runs no script.
[[nodiscard]] std::string timeline_html(const JobRecord& job);

}  // namespace cli
