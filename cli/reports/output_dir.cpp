#include "cli/reports/output_dir.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace cli {
namespace {

// Each line is a stamp, a space and a name.
constexpr const char* ledger_name = ".runner-files";
constexpr std::string_view aside_mark = ".task";

unsigned under_umask(unsigned mode) {
  const mode_t mask = umask(0);
  umask(mask);
  return mode & ~mask;
}

// junit.task.xml, then junit.task2.xml.
std::string aside_name(const std::string& name, int number) {
  const std::size_t dot = std::min(name.rfind('.'), name.size());
  return fmt::format("{}{}{}{}", name.substr(0, dot), aside_mark,
                     number > 1 ? std::to_string(number) : "", name.substr(dot));
}

bool is_aside_name(const std::string& name) {
  std::string_view stem = std::string_view(name).substr(0, name.rfind('.'));
  stem = stem.substr(0, stem.find_last_not_of("0123456789") + 1);
  return stem.ends_with(aside_mark);
}

}  // namespace

void make_users_folder(const std::string& path) { os::make_folder(path, under_umask(0777)); }

OutputDir::OutputDir(std::string root) : root_(std::move(root)) {
  make_users_folder(root_);
  const std::string ledger = path_of(ledger_name);
  if (stamp_of(ledger_name).empty() || access(ledger.c_str(), R_OK) != 0) return;
  for (const std::string& line : jobspec::split(os::read_file(ledger), "\n")) {
    const std::size_t space = line.find(' ');
    if (space != std::string::npos) earlier_stamps_[line.substr(space + 1)] = line.substr(0, space);
  }
}

void OutputDir::write(const std::string& name, std::string_view bytes) {
  make_way_for(name);
  os::write_file(path_of(name), bytes, under_umask(0666));
  written_.push_back(name);
}

os::Fd OutputDir::create(const std::string& name) {
  make_way_for(name);
  os::remove_file(path_of(name));
  os::Fd file = os::open_file(path_of(name), O_WRONLY | O_CREAT | O_EXCL, 0666);
  written_.push_back(name);
  return file;
}

// One that a container has made may be root's.
void OutputDir::make_folder(const std::string& name) {
  const std::string path = path_of(name);
  const std::optional<os::FileInfo> info = os::file_info(path, os::Links::keep);
  if (info && (!info->is_folder() || access(path.c_str(), R_OK | W_OK | X_OK) != 0)) {
    set_aside(name);
  }
  make_users_folder(path);
}

void OutputDir::clear_folder(const std::string& name) {
  for (const std::string& entry : os::list_folder(path_of(name))) {
    const std::string file = os::join_path(name, entry);
    if (is_left_over(file) && !is_aside_name(file)) os::remove_file(path_of(file));
  }
}

void OutputDir::save_ledger() {
  std::map<std::string, std::string> stamps = earlier_stamps_;
  std::erase_if(stamps, [&](const auto& entry) { return !is_left_over(entry.first); });
  for (const std::string& name : written_) stamps[name] = stamp_of(name);
  std::string text;
  for (const auto& [name, stamp] : stamps) text += fmt::format("{} {}\n", stamp, name);
  os::write_file(path_of(ledger_name), text, under_umask(0666));
}

// It changes when the file is written or replaced. Empty for all but a regular file.
std::string OutputDir::stamp_of(const std::string& name) const {
  const std::optional<os::FileInfo> info = os::file_info(path_of(name), os::Links::keep);
  if (!info || !info->is_regular()) return "";
  return fmt::format("{}-{}-{}", info->inode, info->size,
                     info->modified.time_since_epoch().count());
}

// Whether an earlier run wrote it or set it aside, and nothing has touched it since.
bool OutputDir::is_left_over(const std::string& name) const {
  const auto found = earlier_stamps_.find(name);
  return found != earlier_stamps_.end() && !found->second.empty() &&
         found->second == stamp_of(name);
}

// A folder stays where it is, and the write fails.
void OutputDir::make_way_for(const std::string& name) {
  const std::optional<os::FileInfo> info = os::file_info(path_of(name), os::Links::keep);
  if (info && !info->is_folder() && !is_left_over(name)) set_aside(name);
}

void OutputDir::set_aside(const std::string& name) {
  const auto is_taken = [&](const std::string& other) {
    return os::file_info(path_of(other), os::Links::keep) && !is_left_over(other);
  };
  int number = 1;
  while (is_taken(aside_name(name, number))) ++number;
  const std::string aside = aside_name(name, number);
  os::remove_file(path_of(aside));  // A folder cannot be moved over a file.
  if (std::rename(path_of(name).c_str(), path_of(aside).c_str()) != 0) {
    os::throw_errno("cannot move aside " + path_of(name));
  }
  written_.push_back(aside);
}

}  // namespace cli
