#include "model/job_state.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace model {

const jobspec::Job& JobState::spec_of(const Alloc& alloc) const {
  return *versions.at(alloc.job_version).spec;
}

const jobspec::Group& JobState::group_of(const Alloc& alloc) const {
  const jobspec::Group* group = spec_of(alloc).find_group(alloc.group);
  if (group == nullptr) throw std::logic_error("an allocation's version lacks its group");
  return *group;
}

const Alloc* JobState::find_alloc(std::string_view alloc_id) const {
  const auto found = std::ranges::find(allocs, alloc_id, &Alloc::id);
  return found == allocs.end() ? nullptr : &*found;
}

Alloc* JobState::find_alloc(std::string_view alloc_id) {
  return const_cast<Alloc*>(std::as_const(*this).find_alloc(alloc_id));
}

JobStatus JobState::status() const {
  if (verdict) return JobStatus::dead;
  const bool is_active = spec().is_parent() || !std::ranges::all_of(allocs, &Alloc::is_over);
  return is_active ? JobStatus::running : JobStatus::pending;
}

int JobState::queued(const jobspec::Group& group) const {
  if (stop || verdict || spec().is_parent()) return 0;
  const auto placed = std::ranges::count_if(allocs, [&](const Alloc& alloc) {
    return alloc.group == group.name && alloc.desired == DesiredStatus::run;
  });
  return std::max(group.count - static_cast<int>(placed), 0);
}

bool JobState::needs_supervisor() const {
  if (!exists()) return false;
  if (verdict) return !is_wrapped_up;
  if (spec().is_parent()) return next_launch || !owners.empty() || timeout_at;
  // A job that was lost stays wanted, but has nothing to do until an owner returns.
  return !contact_lost_at || timeout_at || !std::ranges::all_of(allocs, &Alloc::is_over);
}

}  // namespace model
