#pragma once

#include <set>
#include <span>
#include <string>

#include "os/folder_watch.hpp"

namespace cli {

// Notices when one of some files is saved. It watches their folders, since many editors save by
// renaming a new file over the old one.
class SaveWatch {
 public:
  // Files are never dropped: a broken jobspec may not get as far as naming them all.
  void add(std::span<const std::string> files);
  [[nodiscard]] int fd() const { return watch_.fd(); }
  // Whether there has been a save since the last call. Lets one that has begun come to its end.
  bool take_save();

 private:
  void add_path(const std::string& path);
  bool take_changes();

  os::FolderWatch watch_;
  std::set<std::string> paths_;
};

}  // namespace cli
