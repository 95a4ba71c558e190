#include "setup/folders.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <stdexcept>

#include "drivers/task_folders.hpp"
#include "os/files.hpp"

namespace setup {
namespace {

using drivers::open_to_tasks;

std::string source_of(const jobspec::Volume& volume, const model::Alloc& alloc) {
  return volume.per_alloc ? fmt::format("{}[{}]", volume.source, alloc.index) : volume.source;
}

void make_volume(const store::DataDir& data_dir, const model::JobState& job,
                 const model::Alloc& alloc, const jobspec::Volume& volume) {
  const std::string folder = volume_folder(data_dir, job, alloc, volume);
  if (folder == data_dir.volume(source_of(volume, alloc))) {
    os::make_folder(os::parent_path(folder), 0700);
    os::make_folder(folder, open_to_tasks);
  } else if (!os::exists(folder)) {
    throw std::runtime_error(fmt::format("volume \"{}\": {} does not exist", volume.name, folder));
  }
}

void move_folder(const std::string& from, const std::string& to) {
  const std::optional<os::FileInfo> info = os::file_info(from, os::Links::keep);
  if (!info || !info->is_folder() || !os::list_folder(to).empty()) return;
  os::make_folder(os::parent_path(to), open_to_tasks);
  if (std::rename(from.c_str(), to.c_str()) != 0) os::throw_errno("cannot move " + from);
}

}  // namespace

void make_alloc_folders(const store::DataDir& data_dir, const model::JobState& job,
                        const model::Alloc& alloc) {
  const std::string folder = data_dir.alloc_folder(alloc.id);
  os::make_folder(folder, 0700);
  for (const char* name : {"/alloc", "/alloc/logs", "/alloc/data", "/alloc/tmp"}) {
    os::make_folder(folder + name, open_to_tasks);
  }
  for (const jobspec::Volume& volume : job.group_of(alloc).volumes) {
    make_volume(data_dir, job, alloc, volume);
  }
}

void inherit_sticky_data(const store::DataDir& data_dir, const model::JobState& job,
                         const model::Alloc& alloc) {
  const jobspec::Group& group = job.group_of(alloc);
  const bool is_sticky = group.ephemeral_disk.sticky || group.ephemeral_disk.migrate;
  if (!is_sticky || alloc.previous_id.empty()) return;
  const std::string from = data_dir.alloc_folder(alloc.previous_id);
  const std::string to = data_dir.alloc_folder(alloc.id);
  move_folder(from + "/alloc/data", to + "/alloc/data");
  for (const jobspec::Task& task : group.tasks) {
    const std::string local = "/" + task.name + "/local";
    move_folder(from + local, to + local);
  }
}

std::string volume_folder(const store::DataDir& data_dir, const model::JobState& job,
                          const model::Alloc& alloc, const jobspec::Volume& volume) {
  const std::string source = source_of(volume, alloc);
  for (const std::string& name : {source, volume.source}) {
    const auto given = job.options.volumes.find(name);
    if (given != job.options.volumes.end()) return given->second;
  }
  return data_dir.volume(source);
}

}  // namespace setup
