#include "os/private_root.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "os/files.hpp"

namespace os {
namespace {

void keep_mounts_to_ourselves() {
  if (mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0) {
    throw_errno("cannot make mounts of its own");
  }
}

void mount_new(const char* type, const std::string& target, const char* options = nullptr) {
  if (mount(type, target.c_str(), type, MS_NOSUID, options) != 0) {
    throw_errno(fmt::format("cannot mount a {} filesystem", type));
  }
}

void make_read_only(const std::string& target) {
  mount_attr whole_tree{.attr_set = MOUNT_ATTR_RDONLY};
  if (mount_setattr(AT_FDCWD, target.c_str(), AT_RECURSIVE, &whole_tree, sizeof whole_tree) == 0) {
    return;
  }
  // Before Linux 5.12. A user namespace must keep the flags that the host has set.
  struct statvfs now{};
  statvfs(target.c_str(), &now);
  const unsigned long kept = now.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC);
  if (mount(nullptr, target.c_str(), nullptr, MS_BIND | MS_REMOUNT | MS_RDONLY | kept, nullptr) !=
      0) {
    throw_errno("cannot protect " + target);
  }
}

// The mount points that an earlier run has left are empty, and so do not count.
bool holds_own_files(const std::string& path) {
  const std::optional<FileInfo> info = file_info(path, Links::keep);
  if (!info || !info->is_folder()) return info && info->is_regular() && info->size > 0;
  return std::ranges::any_of(list_folder(path), [&](const std::string& name) {
    return holds_own_files(join_path(path, name));
  });
}

class RootBuilder {
 public:
  explicit RootBuilder(const PrivateRoot& root) : root_(root) {}

  void build() const {
    bind({.source = root_.folder, .target = "/"});  // Only a mount can become the root.
    for (const std::string& folder : root_.system_folders) {
      if (exists(folder)) share(folder);
    }
    add_devices();
    mount_new("proc", folder_at("/proc"));
    make_folder(place_of("/tmp"), 01777);
    std::vector<Bind> outermost_first = root_.binds;
    std::ranges::stable_sort(outermost_first, {}, &Bind::target);
    for (const Bind& one : outermost_first) bind(one);
  }

 private:
  // A task can leave links in its folder, and these would be followed on the host.
  [[nodiscard]] std::string place_of(const std::string& target) const {
    std::string place = root_.folder + target;
    const bool is_dangling = !exists(place) && file_info(place, Links::keep);
    if (is_dangling || !is_inside(root_.folder, place)) {
      throw std::runtime_error(target + " is a link that leads out of the task's folder");
    }
    return place;
  }

  [[nodiscard]] std::string folder_at(const std::string& target) const {
    std::string place = place_of(target);
    make_folder(place);
    return place;
  }

  void bind(const Bind& one) const {
    const std::optional<FileInfo> source = file_info(one.source);
    if (!source) throw_errno("cannot mount " + one.source);
    const std::string place = source->is_folder() ? folder_at(one.target) : place_of(one.target);
    if (!exists(place)) {
      make_folder(parent_path(place));
      write_file(place, "");
    }
    if (mount(one.source.c_str(), place.c_str(), nullptr, MS_BIND | MS_REC, nullptr) != 0) {
      throw_errno(fmt::format("cannot mount {} at {}", one.source, one.target));
    }
    if (one.read_only) make_read_only(place);
  }

  // Whole if it can be. Where something has to be added to it, entry by entry.
  void share(const std::string& path) const {
    const std::optional<FileInfo> info = file_info(path);
    const std::string place = folder_at(parent_path(path)) + "/" + file_name(path);
    const std::optional<FileInfo> present = file_info(place, Links::keep);
    if (present && S_ISLNK(present->mode)) remove_file(place);

    const bool has_additions = holds_own_files(place) || needs_mount_point_in(path);
    const std::string real = real_path(path).value_or(path);
    const bool is_link_to_shared = real != path && is_shared(real);
    if (!info || (has_additions && !info->is_folder())) return;
    if (has_additions) {
      for (const std::string& name : list_folder(path)) share(join_path(path, name));
    } else if (is_link_to_shared && !exists(place)) {
      // A relative link also makes sense when the task's folder is looked at from the host.
      make_symlink(parent_path(path) == "/" ? real.substr(1) : real, place);
    } else if (real == path || is_link_to_shared || parent_path(path) == "/") {
      bind({.source = path, .target = path, .read_only = true});
    }
  }

  [[nodiscard]] bool is_shared(const std::string& path) const {
    return std::ranges::any_of(root_.system_folders, [&](const std::string& folder) {
      return path.starts_with(folder + "/");
    });
  }

  [[nodiscard]] bool needs_mount_point_in(const std::string& folder) const {
    return std::ranges::any_of(root_.binds, [&](const Bind& one) {
      return one.target.starts_with(folder + "/") && !exists(one.target);
    });
  }

  void add_devices() const {
    const std::string dev = folder_at("/dev");
    mount_new("tmpfs", dev, "mode=755");
    for (const std::string name : {"null", "zero", "full", "random", "urandom", "tty"}) {
      if (exists("/dev/" + name)) bind({.source = "/dev/" + name, .target = "/dev/" + name});
    }
    mount_new("devpts", folder_at("/dev/pts"), "newinstance,ptmxmode=666");
    mount_new("tmpfs", folder_at("/dev/shm"), "mode=1777");
    make_symlink("pts/ptmx", dev + "/ptmx");
    make_symlink("/proc/self/fd", dev + "/fd");
    make_symlink("fd/0", dev + "/stdin");
    make_symlink("fd/1", dev + "/stdout");
    make_symlink("fd/2", dev + "/stderr");
  }

  const PrivateRoot& root_;
};

}  // namespace

void enter_private_root(const PrivateRoot& root) {
  keep_mounts_to_ourselves();
  RootBuilder(root).build();
  // This stacks the old root on the new one, from where it can be detached.
  if (chdir(root.folder.c_str()) != 0 || syscall(SYS_pivot_root, ".", ".") != 0 ||
      umount2(".", MNT_DETACH) != 0 || chdir("/") != 0) {
    throw_errno("cannot make " + root.folder + " the root");
  }
}

void try_private_mounts() {
  keep_mounts_to_ourselves();
  mount_new("proc", "/proc");
}

}  // namespace os
