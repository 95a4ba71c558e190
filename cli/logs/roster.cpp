#include "cli/logs/roster.hpp"

#include <algorithm>

#include "cli/logs/labels.hpp"
#include "jobspec/support/text.hpp"

namespace cli {

void Roster::remember(int version, std::shared_ptr<const jobspec::Job> spec) {
  const std::size_t width = widest_label(*spec);
  versions_[version] = {std::move(spec), width};
}

Roster::Version Roster::version_of(const model::Alloc& alloc) {
  const bool is_own = alloc.job_id == job_id_;
  if (is_own && versions_.contains(alloc.job_version)) return versions_[alloc.job_version];
  const std::optional<model::JobVersion> stored = store_.version(alloc.job_id, alloc.job_version);
  if (!stored) return {};
  const Version version{stored->spec, widest_label(*stored->spec)};
  if (is_own) versions_[alloc.job_version] = version;
  return version;
}

std::vector<Member> Roster::members_of(const model::Alloc& alloc) {
  const auto [spec, label_width] = version_of(alloc);
  const jobspec::Group* group = spec ? spec->find_group(alloc.group) : nullptr;
  if (group == nullptr) return {};
  // A child's id is its parent's, a slash and a name of its own.
  const std::string child =
      alloc.job_id == job_id_
          ? ""
          : jobspec::printable(alloc.job_id.substr(alloc.job_id.rfind('/') + 1)) + '/';
  std::vector<Member> members;
  members.reserve(group->tasks.size());
  for (const jobspec::Task& task : group->tasks) {
    members.push_back({.alloc_id = alloc.id,
                       .alloc_name = alloc.name(),
                       .job_id = alloc.job_id,
                       .label = child + label_of(*spec, *group, alloc.index, task.name),
                       .label_width = child.size() + label_width,
                       .number = count_++,
                       .spec = {spec, &task},
                       .logs_folder = store_.data_dir().logs_folder(alloc.id)});
  }
  return members;
}

std::vector<model::Alloc> allocs_of_this_life(store::Store& store, const model::JobState& job) {
  std::vector<model::Alloc> allocs = store.allocs_of(job.id);
  std::erase_if(allocs, [&](const model::Alloc& alloc) {
    return alloc.created_at < job.life_began_at && job.find_alloc(alloc.id) == nullptr;
  });
  std::ranges::reverse(allocs);
  return allocs;
}

}  // namespace cli
