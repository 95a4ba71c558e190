#include "os/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <functional>
#include <memory>

namespace os {

namespace fs = std::filesystem;

std::string join_path(std::string_view folder, std::string_view path) {
  if (folder.empty() || path.starts_with('/')) return std::string(path);
  return std::string(folder).append(folder.ends_with('/') ? "" : "/").append(path);
}

std::string normal_path(std::string_view path) {
  std::string normal = fs::path(path).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal;
}

std::string absolute_path(std::string_view path) {
  return normal_path(fs::absolute(path.empty() ? "." : path).native());
}

std::optional<std::string> real_path(const std::string& path) {
  const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), std::free);
  if (!real) return std::nullopt;
  return real.get();
}

std::string parent_path(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, std::max<std::size_t>(slash, 1)));
}

std::string file_name(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

bool is_inside(const std::string& folder, const std::string& path) {
  std::error_code error;
  const std::string root = normal_path(fs::weakly_canonical(folder, error).native());
  if (error) return false;
  const std::string real = fs::weakly_canonical(path, error);
  return !error && (real == root || real.starts_with(join_path(root, "")));
}

bool FileInfo::is_folder() const { return S_ISDIR(mode); }
bool FileInfo::is_regular() const { return S_ISREG(mode); }

std::optional<FileInfo> file_info(const std::string& path, Links links) {
  struct stat status{};
  const int flags = links == Links::keep ? AT_SYMLINK_NOFOLLOW : 0;
  if (fstatat(AT_FDCWD, path.c_str(), &status, flags) != 0) return std::nullopt;
  const auto modified = std::chrono::seconds(status.st_mtim.tv_sec) +
                        std::chrono::nanoseconds(status.st_mtim.tv_nsec);
  return FileInfo{.mode = status.st_mode,
                  .owner = status.st_uid,
                  .size = static_cast<std::uint64_t>(status.st_size),
                  .inode = status.st_ino,
                  .modified = std::chrono::system_clock::time_point(modified)};
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_executable_file(const std::string& path) {
  const std::optional<FileInfo> info = file_info(path);
  return info && info->is_regular() && access(path.c_str(), X_OK) == 0;
}

Fd open_file(const std::string& path, int flags, unsigned mode) {
  Fd file(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) throw_errno("cannot open " + path);
  return file;
}

Fd open_if_exists(const std::string& path, int flags) {
  Fd file(open(path.c_str(), flags | O_CLOEXEC));
  if (!file && errno != ENOENT && errno != ENOTDIR) throw_errno("cannot open " + path);
  return file;
}

std::string read_file(const std::string& path) {
  if (const auto info = file_info(path); info && info->is_folder()) {
    errno = EISDIR;
    throw_errno("cannot read " + path);
  }
  return read_to_end(open_file(path, O_RDONLY).get());
}

std::optional<std::string> read_file_if_exists(const std::string& path) {
  const Fd file = open_if_exists(path, O_RDONLY);
  if (!file) return std::nullopt;
  return read_to_end(file.get());
}

void write_file(const std::string& path, std::string_view bytes, unsigned mode) {
  std::string draft = join_path(parent_path(path), ".draft-XXXXXX");
  const Fd file = own(mkostemp(draft.data(), O_CLOEXEC), "cannot write " + path);
  if (!write_all(file.get(), bytes) || fchmod(file.get(), mode) != 0 ||
      rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    errno = cause;
    throw_errno("cannot write " + path);
  }
}

void write_setting(const std::string& path, std::string_view text) {
  if (!write_all(open_file(path, O_WRONLY).get(), text)) throw_errno("cannot write to " + path);
}

void make_folder(const std::string& path, unsigned mode) {
  // Far cheaper than a chmod afterwards. No other thread of runner's makes files.
  const auto make_unmasked = [&] {
    const mode_t mask = umask(0);
    const bool is_made = mkdir(path.c_str(), mode) == 0;
    umask(mask);
    return is_made;
  };
  if (make_unmasked()) return;
  if (errno == ENOENT && parent_path(path) != path) {
    make_folder(parent_path(path), mode);
    if (make_unmasked()) return;
  }
  if (errno == EEXIST) {
    if (const auto info = file_info(path); info && info->is_folder()) return;
    errno = ENOTDIR;
  }
  throw_errno("cannot create " + path);
}

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) {
    if (errno == ENOENT || errno == ENOTDIR || errno == ESRCH) return names;
    throw_errno("cannot list " + path);
  }
  while (const dirent* entry = readdir(folder.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

void make_executable(const std::string& path) {
  const std::optional<FileInfo> info = file_info(path, Links::keep);
  if (info && info->is_regular() && (info->mode & S_IXUSR) == 0) {
    chmod(path.c_str(), (info->mode & 0777) | ((info->mode & 0444) >> 2));
  }
}

void make_symlink(const std::string& target, const std::string& link) {
  unlink(link.c_str());
  if (symlink(target.c_str(), link.c_str()) != 0) throw_errno("cannot create the link " + link);
}

bool remove_file(const std::string& path) { return unlink(path.c_str()) == 0 || errno == ENOENT; }

namespace {

// Works from descriptors, so that no depth is too long and no link swapped in is followed.
void for_each_entry(int parent, const char* name,
                    const std::function<void(int folder, const dirent& entry)>& visit) {
  Fd fd(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(fd ? fdopendir(fd.get()) : nullptr, closedir);
  if (!folder) return;
  const int folder_fd = fd.release();
  while (const dirent* entry = readdir(folder.get())) {
    const std::string_view child = entry->d_name;
    if (child != "." && child != "..") visit(folder_fd, *entry);
  }
}

bool remove_entry(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0 || errno == ENOENT) return true;
  if (errno != EISDIR) return false;
  if (unlinkat(parent, name, AT_REMOVEDIR) == 0) return true;
  if (faccessat(parent, name, R_OK | W_OK | X_OK, 0) != 0) {
    fchmodat(parent, name, 0700, AT_SYMLINK_NOFOLLOW);
  }
  for_each_entry(parent, name,
                 [](int folder, const dirent& entry) { remove_entry(folder, entry.d_name); });
  return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

std::uint64_t entry_size(int parent, const char* name, unsigned char type) {
  if (type != DT_DIR) {
    struct stat status{};
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return 0;
    if (!S_ISDIR(status.st_mode)) return status.st_size;
  }
  std::uint64_t total = 0;
  for_each_entry(parent, name, [&](int folder, const dirent& entry) {
    total += entry_size(folder, entry.d_name, entry.d_type);
  });
  return total;
}

}  // namespace

bool remove_tree(const std::string& path) { return remove_entry(AT_FDCWD, path.c_str()); }

std::uint64_t tree_size(const std::string& path) {
  return entry_size(AT_FDCWD, path.c_str(), DT_UNKNOWN);
}

void copy_tree(const std::string& from, const std::string& to) {
  const std::optional<FileInfo> info = file_info(from, Links::keep);
  if (!info) return;
  if (info->is_folder()) {
    make_folder(to, (info->mode & 07777) | 0700);
    for (const std::string& name : list_folder(from)) {
      copy_tree(join_path(from, name), join_path(to, name));
    }
  } else if (info->is_regular()) {
    fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  } else if (S_ISLNK(info->mode)) {
    make_symlink(fs::read_symlink(from), to);
  }
}

std::uint64_t free_bytes(const std::string& path) {
  struct statfs status{};
  if (statfs(path.c_str(), &status) != 0 || status.f_blocks == 0) return UINT64_MAX;
  return status.f_bavail * status.f_bsize;
}

void occupy_disk(const std::string& path, std::uint64_t bytes) {
  const Fd file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (file && fallocate(file.get(), 0, 0, static_cast<off_t>(bytes)) != 0) unlink(path.c_str());
}

bool is_on_network_filesystem(const std::string& path) {
  struct statfs status{};
  if (statfs(path.c_str(), &status) != 0) return false;
  constexpr unsigned long kinds[] = {NFS_SUPER_MAGIC,  SMB_SUPER_MAGIC,  CIFS_SUPER_MAGIC,
                                     SMB2_SUPER_MAGIC, CEPH_SUPER_MAGIC, AFS_SUPER_MAGIC};
  return std::ranges::count(kinds, static_cast<unsigned long>(status.f_type)) > 0;
}

}  // namespace os
