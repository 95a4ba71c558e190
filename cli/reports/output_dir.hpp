#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "os/fd.hpp"

namespace cli {

// With any missing parents, under the umask.
void make_users_folder(const std::string& path);

// The folder that runner shares with a job's tasks. What they have put under a name that runner
// needs is set aside: junit.xml becomes junit.task.xml. A hidden ledger tells their files from
// those of an earlier run. Names are relative to the folder, and modes follow the umask.
class OutputDir {
 public:
  explicit OutputDir(std::string root);

  void write(const std::string& name, std::string_view bytes);
  // For a file that is written piece by piece.
  [[nodiscard]] os::Fd create(const std::string& name);
  void make_folder(const std::string& name);
  // Removes what an earlier run has written in a folder, and leaves all else.
  void clear_folder(const std::string& name);
  // Call it last.
  void save_ledger();

  [[nodiscard]] std::string path_of(const std::string& name) const { return root_ + '/' + name; }

 private:
  [[nodiscard]] std::string stamp_of(const std::string& name) const;
  [[nodiscard]] bool is_left_over(const std::string& name) const;
  void make_way_for(const std::string& name);
  void set_aside(const std::string& name);

  std::string root_;
  std::map<std::string, std::string> earlier_stamps_;  // By name.
  std::vector<std::string> written_;
};

}  // namespace cli
