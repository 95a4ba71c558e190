#include "cli/views/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "jobspec/support/text.hpp"
#include "scheduler/changes.hpp"

namespace cli {
namespace {

using jobspec::Change;

// What would become of one group's allocations.
struct Updates {
  int canary = 0;
  int create = 0;
  int replace = 0;
  int destroy = 0;
  int ignore = 0;
  int in_place = 0;
};

std::string describe_updates(const Updates& updates) {
  jobspec::Strings parts;
  for (const auto& [count, name] :
       {std::pair(updates.canary, "canary"), std::pair(updates.create, "create"),
        std::pair(updates.replace, "create/destroy update"), std::pair(updates.destroy, "destroy"),
        std::pair(updates.ignore, "ignore"), std::pair(updates.in_place, "in-place update")}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, name));
  }
  return jobspec::join(parts, ", ");
}

Updates updates_for(const model::JobState* live, const jobspec::Job& next, const std::string& name,
                    bool has_changed) {
  const jobspec::Group* group = next.is_parent() ? nullptr : next.find_group(name);
  const int count = group != nullptr ? group->count : 0;
  Updates updates;
  std::set<int> filled;
  for (const model::Alloc& alloc :
       live != nullptr ? std::span(live->allocs) : std::span<const model::Alloc>()) {
    if (alloc.group != name || alloc.desired == model::DesiredStatus::stop) continue;
    if (group == nullptr || alloc.index >= count) {
      updates.destroy += alloc.is_over() ? 0 : 1;
      continue;
    }
    filled.insert(alloc.index);
    if (!has_changed) {
      ++updates.ignore;
    } else if (scheduler::needs_replacement(live->spec_of(alloc), live->group_of(alloc), next,
                                            *group)) {
      ++updates.replace;
    } else {
      ++updates.in_place;
    }
  }
  updates.create = count - static_cast<int>(filled.size());
  if (updates.replace > 0 && group != nullptr && group->update.canary > 0) {
    updates.canary = group->update.canary;
    updates.ignore += std::exchange(updates.replace, 0);
  }
  return updates;
}

// An edited task is judged by the group that has this one edit and no other.
std::string consequence_of(const jobspec::Diff& task, const std::string& group_name,
                           const jobspec::Job* before, const jobspec::Job& next) {
  if (task.change == Change::added) return "forces create";
  if (task.change == Change::deleted) return "forces destroy";
  if (task.change == Change::none || before == nullptr) return "";
  const jobspec::Group& old_group = *before->find_group(group_name);
  jobspec::Group edited = old_group;
  *std::ranges::find(edited.tasks, task.name, &jobspec::Task::name) =
      *next.find_group(group_name)->find_task(task.name);
  return scheduler::needs_replacement(*before, old_group, *before, edited)
             ? "forces create/destroy update"
             : "forces in-place update";
}

}  // namespace

Plan make_plan(const std::optional<model::JobState>& current, const jobspec::Job& next) {
  const jobspec::Job* before = current ? &current->spec() : nullptr;
  const model::JobState* live =
      current && !current->stop && !current->verdict ? &*current : nullptr;
  Plan plan{.diff = jobspec::diff(before, next)};
  for (const jobspec::Diff& group : plan.diff.parts) {
    const Updates updates = updates_for(live, next, group.name, plan.diff.change != Change::none);
    plan.starts_or_stops |= updates.canary + updates.create + updates.replace + updates.destroy > 0;
    plan.notes[{group.name, ""}] = describe_updates(updates);
    for (const jobspec::Diff& task : group.parts) {
      plan.notes[{group.name, task.name}] = consequence_of(task, group.name, before, next);
    }
  }
  return plan;
}

}  // namespace cli
