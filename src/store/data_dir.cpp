#include "store/data_dir.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "jobspec/support/text.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/lock.hpp"
#include "os/spawn.hpp"

namespace store {
namespace {

// FNV-1a.
std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

// A name of any length and spelling as one file name, still recognisable.
std::string folder_name(std::string_view name) {
  std::string plain(name.substr(0, 40));
  std::ranges::replace_if(
      plain, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  return fmt::format("{}-{:016x}", plain, hash_of(name));
}

// Each job locks its own byte of one file, so there is never a lock file to remove.
std::int64_t lock_byte(std::string_view job_id) {
  return static_cast<std::int64_t>(hash_of(job_id) >> 2);
}

std::string log_prefix(std::string_view task, Stream stream) {
  return fmt::format("{}.{}.", task, stream == Stream::out ? "stdout" : "stderr");
}

}  // namespace

DataDir DataDir::locate(const std::optional<std::string>& flag) {
  if (const auto given = flag ? flag : os::get_env("RUNNER_DATA_DIR")) {
    return DataDir(os::absolute_path(*given));
  }
  if (const auto state = os::get_env("XDG_STATE_HOME"); state && state->starts_with('/')) {
    return DataDir(os::normal_path(*state + "/runner"));
  }
  const std::optional<std::string> home = os::get_env("HOME");
  return DataDir(
      os::absolute_path((home ? *home : os::find_user(std::to_string(os::current_uid())).home) +
                        "/.local/state/runner"));
}

void DataDir::prepare() const {
  os::make_folder(root_, 0700);
  const os::FileInfo info = os::file_info(root_).value_or(os::FileInfo{});
  if (access(root_.c_str(), W_OK | X_OK) != 0) {
    os::throw_errno("cannot write to the data dir " + root_);
  }
  if (info.owner != os::current_uid()) {
    throw std::runtime_error(fmt::format(
        "the data dir {} belongs to another user: choose your own with -data-dir", root_));
  }
  if (os::exists(database())) return;
  if (os::is_on_network_filesystem(root_)) {
    throw std::runtime_error(fmt::format(
        "the data dir {} is on a network file system, where SQLite is not safe: choose a local "
        "one with -data-dir",
        root_));
  }
  // A folder with other things in it, such as /tmp, is not ours to close. What we put there is.
  if ((info.mode & 077) != 0 && os::list_folder(root_).empty()) chmod(root_.c_str(), 0700);
}

std::string DataDir::volume(std::string_view source) const {
  return root_ + "/volumes/" + folder_name(source);
}

std::string DataDir::job_folder(std::string_view job_id) const {
  return root_ + "/jobs/" + folder_name(job_id);
}

std::string DataDir::socket(std::string_view job_id) const {
  return job_folder(job_id) + "/socket";
}

std::string DataDir::caller_environment(std::string_view job_id) const {
  return job_folder(job_id) + "/environment";
}

std::string DataDir::payload(std::string_view job_id) const {
  return job_folder(job_id) + "/payload";
}

std::string DataDir::run_journal(std::string_view job_id, std::string_view run_id) const {
  return fmt::format("{}/{}.run", job_folder(job_id), run_id);
}

std::string DataDir::alloc_folder(std::string_view alloc_id) const {
  return fmt::format("{}/alloc/{}", root_, alloc_id);
}

std::string DataDir::logs_folder(std::string_view alloc_id) const {
  return alloc_folder(alloc_id) + "/alloc/logs";
}

os::Fd DataDir::try_lock_job(std::string_view job_id) const {
  os::Fd locks = os::open_file(job_locks(), O_RDWR | O_CREAT);
  return os::try_lock(locks.get(), lock_byte(job_id)) ? std::move(locks) : os::Fd();
}

bool DataDir::is_supervised(std::string_view job_id) const {
  const os::Fd locks = os::open_if_exists(job_locks(), O_RDONLY);
  return locks && os::is_locked(locks.get(), lock_byte(job_id));
}

std::string log_file(std::string_view logs_folder, std::string_view task, Stream stream,
                     std::uint64_t index) {
  return fmt::format("{}/{}{}", logs_folder, log_prefix(task, stream), index);
}

std::optional<LogFileRange> find_log_files(const std::string& logs_folder, std::string_view task,
                                           Stream stream) {
  const std::string prefix = log_prefix(task, stream);
  std::optional<LogFileRange> range;
  for (const std::string& name : os::list_folder(logs_folder)) {
    if (!name.starts_with(prefix)) continue;
    const long long number = jobspec::parse_integer(name.substr(prefix.size())).value_or(-1);
    if (number < 0) continue;
    const auto index = static_cast<std::uint64_t>(number);
    range = range ? LogFileRange{std::min(range->oldest, index), std::max(range->newest, index)}
                  : LogFileRange{index, index};
  }
  return range;
}

}  // namespace store
