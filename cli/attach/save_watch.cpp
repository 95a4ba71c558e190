#include "cli/attach/save_watch.hpp"

#include <algorithm>

#include "os/files.hpp"

namespace cli {
namespace {

// An editor may remove the old file just before it writes the new one.
constexpr auto settling_time = std::chrono::milliseconds(20);
constexpr int most_settling_turns = 5;

}  // namespace

void SaveWatch::add(std::span<const std::string> files) {
  for (const std::string& file : files) {
    add_path(os::absolute_path(file));
    if (const auto target = os::real_path(file)) add_path(*target);
  }
}

void SaveWatch::add_path(const std::string& path) {
  const std::optional<std::string> folder = os::real_path(os::parent_path(path));
  if (!folder) return;
  if (!watch_.add(*folder, os::FolderWatch::For::saves)) os::throw_errno("cannot watch " + *folder);
  paths_.insert(*folder + '/' + os::file_name(path));
}

bool SaveWatch::take_changes() {
  return std::ranges::any_of(watch_.take_changed_paths(), [&](const std::string& path) {
    return path.empty() || paths_.contains(path);
  });
}

bool SaveWatch::take_save() {
  if (!take_changes()) return false;
  for (int turn = 0; turn < most_settling_turns && os::wait_readable({fd()}, settling_time);
       ++turn) {
    take_changes();
  }
  return true;
}

}  // namespace cli
