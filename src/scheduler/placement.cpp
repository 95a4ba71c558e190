#include <map>
#include <utility>

#include "scheduler/steps.hpp"

namespace scheduler {
namespace {

constexpr const char* not_needed = "alloc not needed due to job update";

// A place for one allocation: an index of a group, or a canary beside that index.
struct Slot {
  int index = 0;
  bool is_canary = false;
  Alloc* holder = nullptr;    // The one that is wanted there.
  Alloc* previous = nullptr;  // The latest that is not.
  bool is_vacating = false;   // Something that is not wanted there has not ended yet.
};

class GroupPlan {
 public:
  GroupPlan(JobState& job, const jobspec::Group& group, const std::vector<Alloc*>& allocs,
            Turn& turn)
      : job_(job), group_(group), deployed_(deployed_group(job, group.name)), turn_(turn) {
    const int canaries = is_on_trial() ? deployed_->desired_canaries : 0;
    slots_.reserve(group.count + canaries);
    for (int index = 0; index < group.count; ++index) slots_.push_back({index});
    for (int index = 0; index < canaries; ++index) slots_.push_back({index, true});
    for (Alloc* alloc : allocs) seat(*alloc);
  }

  // Adds the allocations to be placed, and the ids of those that have no more part in the job.
  void carry_out(std::vector<Alloc>& placed, std::vector<std::string>& done) {
    replace_outdated();
    for (Slot& slot : slots_) {
      if (slot.holder != nullptr) reschedule_when_due(slot);
      if (slot.holder == nullptr && !slot.is_vacating && may_fill(slot))
        placed.push_back(fill(slot));
    }
    for (const Alloc* alloc : unwanted_) {
      const Slot* slot = slot_of(*alloc);
      const bool holds_place = slot != nullptr && slot->holder == nullptr &&
                               alloc->next_id.empty() && slot->previous == alloc;
      if (alloc->is_over() && !holds_place) done.push_back(alloc->id);
    }
  }

 private:
  [[nodiscard]] bool is_on_trial() const {
    return deployed_ != nullptr && deployed_->awaits_promotion();
  }
  [[nodiscard]] bool has_deployment_failed() const {
    return deployed_ != nullptr && scheduler::has_deployment_failed(job_);
  }

  Slot* slot_of(const Alloc& alloc) {
    const bool is_canary = alloc.health.is_canary;
    if (is_canary ? alloc.job_version != job_.version : alloc.index >= group_.count) return nullptr;
    const std::size_t position = alloc.index + (is_canary ? group_.count : 0);
    return position < slots_.size() ? &slots_[position] : nullptr;
  }

  void seat(Alloc& alloc) {
    Slot* slot = slot_of(alloc);
    if (slot == nullptr && is_wanted(alloc)) stop_alloc(job_, alloc, not_needed, {}, turn_);
    if (!is_wanted(alloc)) return unseat(alloc, slot);
    // A promoted canary takes over from the allocation that it ran beside.
    if (slot->holder != nullptr) evict(*slot, not_needed);
    slot->holder = &alloc;
  }

  void unseat(Alloc& alloc, Slot* slot) {
    unwanted_.push_back(&alloc);
    if (slot == nullptr) return;
    slot->previous = &alloc;
    slot->is_vacating |= !alloc.is_over();
  }

  void evict(Slot& slot, const std::string& why) {
    Alloc& alloc = *std::exchange(slot.holder, nullptr);
    stop_alloc(job_, alloc, why, {}, turn_);
    unseat(alloc, &slot);
  }

  // How many more allocations may be out of service for an update.
  [[nodiscard]] int room_for_updates() const {
    if (deployed_ == nullptr) return group_.count;
    if (has_deployment_failed()) return 0;
    const auto under_way = std::ranges::count_if(slots_, [&](const Slot& slot) {
      return slot.holder == nullptr ||
             (slot.holder->job_version == job_.version && slot.holder->health.healthy != true);
    });
    return group_.update.max_parallel - static_cast<int>(under_way);
  }

  void replace_outdated() {
    if (is_on_trial()) return;
    const std::string why = "alloc is being updated due to job update";
    const auto is_outdated = [&](const Slot& slot) {
      return slot.holder != nullptr && slot.holder->job_version != job_.version;
    };
    if (std::ranges::none_of(slots_, is_outdated)) return;
    // One that serves nobody can go at once.
    for (Slot& slot : slots_) {
      if (!is_outdated(slot) || has_deployment_failed()) continue;
      if (slot.holder->wind_down || slot.holder->health.healthy == false) evict(slot, why);
    }
    int room = room_for_updates();
    for (Slot& slot : slots_) {
      if (is_outdated(slot) && room-- > 0) evict(slot, why);
    }
  }

  void reschedule_when_due(Slot& slot) {
    Alloc& alloc = *slot.holder;
    if (!alloc.is_over()) return;
    plan_reschedule(job_, alloc, turn_);
    if (!alloc.follow_up || job_.contact_lost_at || !turn_.is_due(alloc.follow_up->due)) return;
    const model::FollowUp follow_up = *alloc.follow_up;
    evict(slot, "alloc was rescheduled because it failed");
    alloc.follow_up = follow_up;
  }

  [[nodiscard]] bool may_fill(const Slot& slot) const {
    return !job_.contact_lost_at && !(slot.is_canary && has_deployment_failed());
  }

  Alloc fill(Slot& slot) {
    Alloc alloc{{.id = turn_.random.id(),
                 .eval_id = job_.eval_id,
                 .job_id = job_.id,
                 .job_version = job_.version,
                 .group = group_.name,
                 .index = slot.index,
                 .created_at = turn_.now.wall,
                 .health = {.is_canary = slot.is_canary}}};
    if (slot.previous != nullptr) succeed(*slot.previous, alloc);
    for (const jobspec::Task& task : job_.group_of(alloc).tasks) {
      alloc.tasks.push_back(lifecycle::receive(alloc, task, turn_));
    }
    if (alloc.job_version == job_.version) join_deployment(job_, alloc, turn_);
    turn_.effects.emplace_back(model::effect::PrepareAlloc{alloc.id});
    (void)turn_.is_due(alloc.health.deadline);
    return alloc;
  }

  void succeed(Alloc& previous, Alloc& alloc) {
    alloc.previous_id = previous.id;
    previous.next_id = alloc.id;
    // A version that is on trial, or has failed, spreads no further.
    if (!alloc.health.is_canary && (is_on_trial() || has_deployment_failed())) {
      alloc.job_version = previous.job_version;
    }
    if (!previous.follow_up) return;
    alloc.eval_id = previous.follow_up->eval_id;
    if (has_failed(previous)) alloc.reschedules = history_after(job_, previous, turn_);
    previous.follow_up.reset();
  }

  JobState& job_;
  const jobspec::Group& group_;
  model::DeployedGroup* deployed_;
  Turn& turn_;
  std::vector<Slot> slots_;  // The indexes, then the canaries.
  std::vector<Alloc*> unwanted_;
};

void retire(JobState& job, std::vector<std::string> ids, Turn& turn) {
  if (ids.empty()) return;
  std::ranges::sort(ids);
  const auto leaving = std::ranges::stable_partition(
      job.allocs, [&](const Alloc& alloc) { return !std::ranges::binary_search(ids, alloc.id); });
  std::ranges::move(leaving, std::back_inserter(turn.retired));
  job.allocs.erase(leaving.begin(), leaving.end());
}

}  // namespace

void reconcile(JobState& job, Turn& turn) {
  if (job.stop || job.spec().is_parent()) return;
  std::map<std::string_view, std::vector<Alloc*>> by_group;
  for (Alloc& alloc : job.allocs) by_group[alloc.group].push_back(&alloc);

  std::vector<Alloc> placed;
  std::vector<std::string> done;
  for (const jobspec::Group& group : job.spec().groups) {
    GroupPlan(job, group, by_group[group.name], turn).carry_out(placed, done);
    by_group.erase(group.name);
  }
  for (const auto& [removed_group, allocs] : by_group) {
    for (Alloc* alloc : allocs) {
      if (is_wanted(*alloc)) stop_alloc(job, *alloc, not_needed, {}, turn);
      if (alloc->is_over()) done.push_back(alloc->id);
    }
  }
  retire(job, std::move(done), turn);
  std::ranges::move(placed, std::back_inserter(job.allocs));
}

}  // namespace scheduler
