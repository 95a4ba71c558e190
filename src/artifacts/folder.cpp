#include "artifacts/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "artifacts/artifacts.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace artifacts {
namespace {

constexpr std::size_t max_steps = 128;

void check_written(int result, const std::string& name) {
  if (result < 0) os::throw_errno(fmt::format("cannot write \"{}\"", jobspec::printable(name)));
}

}  // namespace

jobspec::Strings steps_within(std::string_view path) {
  jobspec::Strings steps = jobspec::split(path, "/");
  std::erase_if(steps, [](const std::string& step) { return step.empty() || step == "."; });
  if (steps.size() > max_steps) throw Permanent(fmt::format("a path is over {} deep", max_steps));
  if (std::ranges::count(steps, "..") > 0) {
    throw Permanent(fmt::format("\"{}\" leads outside the destination", jobspec::printable(path)));
  }
  return steps;
}

Folder::Folder(const std::string& path) : fd_(os::open_file(path, O_RDONLY | O_DIRECTORY)) {}

Folder Folder::child(const std::string& name) const {
  const bool is_new = mkdirat(fd_.get(), name.c_str(), 0755) == 0;
  if (!is_new && errno != EEXIST) check_written(-1, name);
  os::Fd opened(openat(fd_.get(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!opened && (errno == ENOTDIR || errno == ELOOP)) {
    throw Permanent(fmt::format("\"{}\" is a link or a file, where a folder is needed",
                                jobspec::printable(name)));
  }
  check_written(opened.get(), name);
  if (is_new) fchmod(opened.get(), 0755);  // Whatever the umask: a container's user must read it.
  return Folder(std::move(opened));
}

Folder Folder::descend(std::span<const std::string> steps) const {
  Folder folder(os::duplicate(fd_.get()));
  for (const std::string& step : steps) folder = folder.child(step);
  return folder;
}

os::Fd Folder::make_file(const std::string& name, unsigned mode) const {
  unlinkat(fd_.get(), name.c_str(), 0);
  os::Fd file(openat(fd_.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  check_written(file ? fchmod(file.get(), mode) : -1, name);
  return file;
}

void Folder::make_symlink(const std::string& name, const std::string& target) const {
  unlinkat(fd_.get(), name.c_str(), 0);
  check_written(symlinkat(target.c_str(), fd_.get(), name.c_str()), name);
}

void Folder::make_hard_link(const std::string& name, const Folder& other,
                            const std::string& original) const {
  unlinkat(fd_.get(), name.c_str(), 0);
  check_written(linkat(other.fd_.get(), original.c_str(), fd_.get(), name.c_str(), 0), name);
}

void Folder::set_mode(unsigned mode) const { check_written(fchmod(fd_.get(), mode), "."); }

void Folder::move_in(const std::string& path, const std::string& name) const {
  if (renameat(AT_FDCWD, path.c_str(), fd_.get(), name.c_str()) == 0) return;
  if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR) check_written(-1, name);
  child(name).move_contents_in(path);
}

void Folder::move_contents_in(const std::string& folder) const {
  for (const std::string& name : os::list_folder(folder)) {
    move_in(os::join_path(folder, name), name);
  }
}

}  // namespace artifacts
