#include "supervisor/data_dir_watch.hpp"

#include "os/files.hpp"

namespace supervisor {
namespace {

std::uint64_t inode_of(const std::string& path) {
  return os::file_info(path).value_or(os::FileInfo{}).inode;
}

}  // namespace

DataDirWatch::DataDirWatch(Context& context)
    : context_(context),
      database_inode_(inode_of(context.host.data_dir.database())),
      delay_(context.loop, [this] { begin(); }) {
  // A watch is slow to close, so a short job has none.
  delay_.start(std::chrono::milliseconds(500));
}

void DataDirWatch::begin() {
  // It fails when the user's allowance of watches is spent.
  if (!try_to_watch()) delay_.start(std::chrono::seconds(10));
  look();
}

bool DataDirWatch::try_to_watch() {
  const store::DataDir& data_dir = context_.host.data_dir;
  try {
    os::FolderWatch& folders = folders_.emplace();
    for (const std::string& folder : {data_dir.root(), data_dir.job_folder(context_.job.id)}) {
      if (!folders.add(folder, os::FolderWatch::For::removals)) return false;
    }
    watch_.emplace(context_.loop, os::duplicate(folders.fd()), [this, &folders] {
      folders.take_changed_paths();
      look();
    });
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void DataDirWatch::look() {
  const store::DataDir& data_dir = context_.host.data_dir;
  context_.is_data_dir_gone |= inode_of(data_dir.database()) != database_inode_ ||
                               !os::exists(data_dir.socket(context_.job.id));
}

}  // namespace supervisor
