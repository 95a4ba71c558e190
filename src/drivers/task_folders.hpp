#pragma once

#include <string>

#include "os/files.hpp"

namespace drivers {

// A task may run as any user. The folder above each allocation keeps everybody else out.
inline constexpr unsigned open_to_tasks = 0777;

inline void make_task_folders(const std::string& task_folder) {
  for (const char* name : {"", "/local", "/secrets", "/tmp"}) {
    os::make_folder(task_folder + name, open_to_tasks);
  }
}

}  // namespace drivers
