#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "os/folder_watch.hpp"
#include "store/store.hpp"

namespace cli {

using Clock = std::chrono::steady_clock;
using Patience = std::optional<std::chrono::nanoseconds>;  // How long to sleep. Nothing: for ever.

[[nodiscard]] Patience shorter(Patience a, Patience b);

// Tells a reader when to look at log files or the database again.
// The kernel is only asked after a while, since a short job would end sooner than its watch can be
// closed. If the kernel refuses, the reader is told to look at everything now and then.
class ChangeWatch {
 public:
  struct Changes {
    bool may_be_anywhere = false;
    std::vector<std::string> paths;
  };

  void add(const std::string& folder);
  // For a reader that no supervisor tells of news.
  void add_database(const store::DataDir& data_dir);

  [[nodiscard]] int fd() const { return watch_ ? watch_->fd() : -1; }
  [[nodiscard]] Patience patience() const;
  Changes take();

 private:
  void start_watching();

  std::set<std::string> unwatched_;
  std::optional<os::FolderWatch> watch_;
  Clock::time_point next_look_ = Clock::now() + std::chrono::milliseconds(50);
  os::Fd database_lock_;
  bool is_commit_under_way_ = false;
};

// False, after a warning, for a job that has lost its supervisor: nothing would end the wait.
[[nodiscard]] bool can_follow(store::Store& store, const std::string& job_id);

}  // namespace cli
