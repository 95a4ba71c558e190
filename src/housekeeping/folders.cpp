#include "housekeeping/folders.hpp"

#include <algorithm>

#include "drivers/docker/docker.hpp"
#include "os/files.hpp"

namespace housekeeping {

bool is_alloc_id(std::string_view name) {
  constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  return std::ranges::equal(name, shape, [](char c, char kind) {
    return kind == '-' ? c == '-' : (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
  });
}

bool remove_alloc_folder(const std::string& folder) {
  if (os::remove_tree(folder)) return true;
  try {
    drivers::docker::remove_as_root(folder);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace housekeeping
