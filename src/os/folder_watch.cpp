#include "os/folder_watch.hpp"

#include <sys/inotify.h>

#include <array>

namespace os {
namespace {

std::uint32_t inotify_mask(FolderWatch::For changes) {
  switch (changes) {
    case FolderWatch::For::writes: return IN_MODIFY | IN_CREATE;
    case FolderWatch::For::saves: return IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE;
    case FolderWatch::For::removals: return IN_DELETE | IN_MOVED_FROM | IN_MOVE_SELF;
  }
  return 0;
}

}  // namespace

FolderWatch::FolderWatch()
    : fd_(own(inotify_init1(IN_CLOEXEC | IN_NONBLOCK), "cannot watch for changes to files")) {}

bool FolderWatch::add(const std::string& folder, For changes) {
  const int id = inotify_add_watch(fd_.get(), folder.c_str(), inotify_mask(changes) | IN_MASK_ADD);
  if (id >= 0) folders_[id] = folder;
  return id >= 0;
}

std::vector<std::string> FolderWatch::take_changed_paths() {
  std::vector<std::string> paths;
  alignas(inotify_event) std::array<char, 8192> buffer;
  // One read, so that a busy writer cannot keep the caller here. The rest stays readable.
  const std::size_t size = read_some(fd_.get(), buffer).value_or(0);
  for (std::size_t offset = 0; offset < size;) {
    const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + offset);
    const bool is_known = folders_.contains(event->wd);
    paths.push_back(is_known ? folders_[event->wd] + '/' + (event->len > 0 ? event->name : "")
                             : "");
    if ((event->mask & IN_IGNORED) != 0) folders_.erase(event->wd);
    offset += sizeof(inotify_event) + event->len;
  }
  return paths;
}

}  // namespace os
