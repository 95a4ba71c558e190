#include "cli/logs/roster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/screens/format.hpp"
#include "jobspec/support/text.hpp"

namespace cli {
namespace {

std::string label_of(const jobspec::Job& job, const jobspec::Group& group, int index,
                     const std::string& task) {
  const std::string place = group.count > 1 || index > 0 ? fmt::format("[{}]", index) : "";
  const bool names_group = job.groups.size() > 1 && (group.name != task || group.tasks.size() > 1);
  return jobspec::printable(names_group ? group.name + place + '.' + task : task + place);
}

std::size_t widest_label(const jobspec::Job& job) {
  std::size_t width = 0;
  for (const jobspec::Group& group : job.groups) {
    for (const jobspec::Task& task : group.tasks) {
      width = std::max(width, display_width(label_of(job, group, group.count - 1, task.name)));
    }
  }
  return width;
}

}  // namespace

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
