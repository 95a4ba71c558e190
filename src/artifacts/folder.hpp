#pragma once

#include <span>
#include <string>
#include <string_view>

#include "jobspec/job.hpp"
#include "os/fd.hpp"

namespace artifacts {

// The names in a relative path. Throws Permanent if it has "..", or is absurdly deep.
[[nodiscard]] jobspec::Strings steps_within(std::string_view path);

// An open folder. Nothing done through it follows a symbolic link, even one that a running task
// puts there meanwhile. What it makes replaces any file or link of that name.
class Folder {
 public:
  explicit Folder(const std::string& path);

  // Makes those that are missing. Throws Permanent if one is a link or a file.
  [[nodiscard]] Folder descend(std::span<const std::string> steps) const;

  [[nodiscard]] os::Fd make_file(const std::string& name, unsigned mode) const;
  void make_symlink(const std::string& name, const std::string& target) const;
  void make_hard_link(const std::string& name, const Folder& other,
                      const std::string& original) const;
  void set_mode(unsigned mode) const;

  // Moves a file or a folder to `name`. A folder is merged with one that is there.
  void move_in(const std::string& path, const std::string& name) const;
  void move_contents_in(const std::string& folder) const;

 private:
  explicit Folder(os::Fd fd) : fd_(std::move(fd)) {}
  [[nodiscard]] Folder child(const std::string& name) const;

  os::Fd fd_;
};

}  // namespace artifacts
