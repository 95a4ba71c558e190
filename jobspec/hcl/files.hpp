#pragma once

#include <set>
#include <string>
#include <vector>

#include "jobspec/hcl/limits.hpp"

namespace hcl {

// The files that expressions may look at. Its functions throw ValueError.
class Files {
 public:
  // A relative path starts in `folder`, or else in the working directory.
  Files(std::string folder, bool is_allowed)
      : folder_(std::move(folder)), is_allowed_(is_allowed) {}

  [[nodiscard]] std::string read(const std::string& path);
  [[nodiscard]] bool exists(const std::string& path);

  // The paths, relative to `path`, of the regular files at most `depth` levels below it.
  [[nodiscard]] std::vector<std::string> list(const std::string& path, std::size_t depth,
                                              Budget& budget) const;

  // Also those that were missing.
  [[nodiscard]] const std::set<std::string>& paths_read() const { return paths_read_; }

 private:
  [[nodiscard]] std::string locate(const std::string& path) const;

  std::string folder_;
  bool is_allowed_;
  std::set<std::string> paths_read_;
};

// Replaces a leading "~" with the user's home.
[[nodiscard]] std::string expand_home(const std::string& path);

// Without "." and ".." where they can go, and without a last slash. It touches no file.
[[nodiscard]] std::string clean_path(const std::string& path);

[[nodiscard]] std::string absolute_path(const std::string& path);

}  // namespace hcl
