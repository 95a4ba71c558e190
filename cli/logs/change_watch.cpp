#include "cli/logs/change_watch.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "os/files.hpp"
#include "os/lock.hpp"

namespace cli {

using namespace std::chrono_literals;

Patience shorter(Patience a, Patience b) { return a && b ? std::min(a, b) : a ? a : b; }

void ChangeWatch::add(const std::string& folder) {
  if (!watch_ || !watch_->add(folder, os::FolderWatch::For::writes)) unwatched_.insert(folder);
}

void ChangeWatch::add_database(const store::DataDir& data_dir) {
  if (database_lock_) return;
  database_lock_ = os::open_if_exists(data_dir.database_lock(), O_RDONLY);
  add(data_dir.root());
}

Patience ChangeWatch::patience() const {
  if (is_commit_under_way_) return 2ms;
  return unwatched_.empty() ? Patience() : next_look_ - Clock::now();
}

void ChangeWatch::start_watching() {
  try {
    if (!watch_) watch_.emplace();
  } catch (const std::system_error&) {
    return;
  }
  std::erase_if(unwatched_, [&](const std::string& folder) {
    return watch_->add(folder, os::FolderWatch::For::writes);
  });
}

ChangeWatch::Changes ChangeWatch::take() {
  Changes changes;
  if (!unwatched_.empty() && Clock::now() >= next_look_) {
    start_watching();
    next_look_ = Clock::now() + 100ms;
    changes.may_be_anywhere = true;
  }
  if (watch_) changes.paths = watch_->take_changed_paths();
  changes.may_be_anywhere |= std::ranges::any_of(changes.paths, &std::string::empty);
  // A commit shows only after its last write to the file, and nothing announces that moment.
  is_commit_under_way_ = database_lock_ && os::is_locked(database_lock_.get());
  return changes;
}

bool can_follow(store::Store& store, const std::string& job_id) {
  if (!lacks_supervisor(store, job_id)) return true;
  report_warning(fmt::format("job \"{}\" is not running; see `runner system resume`", job_id));
  return false;
}

}  // namespace cli
