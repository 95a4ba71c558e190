#pragma once

#include <map>
#include <string>
#include <vector>

#include "os/fd.hpp"

namespace os {

// Becomes readable when files in some folders change.
// Closing one takes the kernel some milliseconds, so a short-lived process should put off making
// it.
class FolderWatch {
 public:
  enum class For {
    writes,    // A file was made or has grown.
    saves,     // A file was closed after writing, renamed into place or removed.
    removals,  // A file, or the folder itself, was removed or renamed.
  };

  // Throws when the user's allowance of watches is spent.
  FolderWatch();

  // False if there is no such folder, or the allowance is spent.
  bool add(const std::string& folder, For changes);
  [[nodiscard]] int fd() const { return fd_.get(); }
  // What has changed since the last call, as FOLDER/NAME. An empty one means that the kernel has
  // dropped some changes.
  std::vector<std::string> take_changed_paths();

 private:
  Fd fd_;
  std::map<int, std::string> folders_;  // By watch descriptor.
};

}  // namespace os
