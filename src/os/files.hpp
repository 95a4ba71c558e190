#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/fd.hpp"

// Paths and files. A failure throws, naming the path and the cause.
namespace os {

// `path` itself when it is absolute.
[[nodiscard]] std::string join_path(std::string_view folder, std::string_view path);
// Without "." and "..", judged by the text alone.
[[nodiscard]] std::string normal_path(std::string_view path);
[[nodiscard]] std::string absolute_path(std::string_view path);
// With every symbolic link resolved. Nothing if there is no such file.
[[nodiscard]] std::optional<std::string> real_path(const std::string& path);
[[nodiscard]] std::string parent_path(std::string_view path);
[[nodiscard]] std::string file_name(std::string_view path);
// Whether `path`, which need not exist yet, lies in `folder` once links are followed.
[[nodiscard]] bool is_inside(const std::string& folder, const std::string& path);

struct FileInfo {
  unsigned mode = 0;  // As st_mode.
  unsigned owner = 0;
  std::uint64_t size = 0;
  std::uint64_t inode = 0;
  std::chrono::system_clock::time_point modified;

  [[nodiscard]] bool is_folder() const;
  [[nodiscard]] bool is_regular() const;
};
enum class Links { follow, keep };
[[nodiscard]] std::optional<FileInfo> file_info(const std::string& path,
                                                Links links = Links::follow);
[[nodiscard]] bool exists(const std::string& path);
[[nodiscard]] bool is_executable_file(const std::string& path);

// `flags` are those of open(2).
[[nodiscard]] Fd open_file(const std::string& path, int flags, unsigned mode = 0600);
// An empty Fd if there is no such file.
[[nodiscard]] Fd open_if_exists(const std::string& path, int flags);
[[nodiscard]] std::string read_file(const std::string& path);
[[nodiscard]] std::optional<std::string> read_file_if_exists(const std::string& path);
// A reader sees the old file or the new one, never a part. The mode is exact, whatever the umask.
void write_file(const std::string& path, std::string_view bytes, unsigned mode = 0644);
// To one of the kernel's files, in /proc or /sys.
void write_setting(const std::string& path, std::string_view text);

// With any missing parents. A folder that this makes gets exactly `mode`.
void make_folder(const std::string& path, unsigned mode = 0755);
// The names in it, sorted. None if there is no such folder.
[[nodiscard]] std::vector<std::string> list_folder(const std::string& path);
void make_executable(const std::string& path);
void make_symlink(const std::string& target, const std::string& link);

// False if it is still there.
bool remove_file(const std::string& path);
// Follows no link, and opens up read-only folders on its way. False if anything is left.
bool remove_tree(const std::string& path);
// The bytes in the files under it.
[[nodiscard]] std::uint64_t tree_size(const std::string& path);
// Keeps modes and links; skips sockets and devices.
void copy_tree(const std::string& from, const std::string& to);

// Of the file system that holds `path`, for this user. Endless if it does not say.
[[nodiscard]] std::uint64_t free_bytes(const std::string& path);
// Makes a new file that takes up that much room, or none if it cannot.
void occupy_disk(const std::string& path, std::uint64_t bytes);
[[nodiscard]] bool is_on_network_filesystem(const std::string& path);

}  // namespace os
