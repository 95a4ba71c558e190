#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/time.hpp"

// What `alloc fs` prints about files.
namespace cli {

struct FileView {
  std::string name;
  bool is_folder = false;
  std::string mode;  // "drwxr-xr-x"
  std::uint64_t size = 0;
  model::Wall modified_at;
  std::string content_type;
};

enum class Sizes { rounded, exact };

[[nodiscard]] std::string folder_screen(const std::vector<FileView>& files, Sizes sizes);
[[nodiscard]] std::string file_screen(const FileView& file, Sizes sizes);

}  // namespace cli
