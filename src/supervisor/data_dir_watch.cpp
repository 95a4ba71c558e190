#include "supervisor/data_dir_watch.hpp"

#include "os/files.hpp"

namespace supervisor {

DataDirWatch::DataDirWatch(Context& context)
    : context_(context), delay_(context.loop, [this] { begin(); }) {
  delay_.start(
      std::chrono::milliseconds(500));  // A watch is slow to close, so a short job has none.
}

void DataDirWatch::begin() {
  const store::DataDir& data_dir = context_.host.data_dir;
  try {
    os::FolderWatch& folders = folders_.emplace();
    folders.add(data_dir.root(), os::FolderWatch::For::removals);
    folders.add(data_dir.job_folder(context_.job.id), os::FolderWatch::For::removals);
    watch_.emplace(context_.loop, os::duplicate(folders.fd()), [this, &folders] {
      folders.take_changes();
      look();
    });
  } catch (const std::exception&) {
    delay_.start(std::chrono::seconds(10));  // The user's allowance of watches is spent.
  }
  look();
}

void DataDirWatch::look() {
  const store::DataDir& data_dir = context_.host.data_dir;
  if (os::exists(data_dir.database()) && os::exists(data_dir.socket(context_.job.id))) return;
  context_.is_data_dir_gone = true;
}

}  // namespace supervisor
