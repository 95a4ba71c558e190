#pragma once

#include <cstdint>
#include <optional>

#include "os/folder_watch.hpp"
#include "supervisor/context.hpp"

namespace supervisor {

// Sets the context's is_data_dir_gone when the database or the job's socket is deleted or replaced.
// No command could reach the job after that.
class DataDirWatch {
 public:
  explicit DataDirWatch(Context& context);

  void look();

 private:
  void begin();
  bool try_to_watch();

  Context& context_;
  std::uint64_t database_inode_;  // It is held open, so no other file can get this number.
  os::Timer delay_;
  std::optional<os::FolderWatch> folders_;
  std::optional<os::FdWatch> watch_;
};

}  // namespace supervisor
