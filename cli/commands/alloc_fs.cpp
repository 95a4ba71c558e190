#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/views/json.hpp"
#include "os/files.hpp"
#include "os/folder_watch.hpp"

namespace cli {
namespace {

using Chunk = std::array<char, 65'536>;

// A container can plant a link to any file of the host, so links are followed before judging.
std::string resolve_in_alloc(const store::DataDir& data_dir, const model::Alloc& alloc,
                             const std::string& path) {
  const std::string id = model::short_id(alloc.id);
  const std::optional<std::string> root = os::real_path(data_dir.alloc_folder(alloc.id));
  if (!root) throw std::runtime_error(fmt::format("allocation {} has no folder", id));
  const std::optional<std::string> real = os::real_path(*root + "/" + path);
  if (!real) throw std::runtime_error(fmt::format("allocation {} has no file \"{}\"", id, path));
  if (!(*real + "/").starts_with(*root + "/")) {
    throw std::runtime_error(fmt::format("\"{}\" lies outside the allocation's folder", path));
  }
  for (const model::TaskState& task : alloc.tasks) {
    if (real->starts_with(fmt::format("{}/{}/secrets/", *root, task.name))) {
      throw std::runtime_error(fmt::format("\"{}\" is a secret, so it is not shown", path));
    }
  }
  return *real;
}

char type_letter(unsigned mode) {
  switch (mode & S_IFMT) {
    case S_IFDIR: return 'd';
    case S_IFLNK: return 'L';
    case S_IFIFO: return 'p';
    case S_IFSOCK: return 'S';
    case S_IFREG: return '-';
    default: return 'D';
  }
}

FileView file_view(const std::string& name, const os::FileInfo& info) {
  std::string mode = "rwxrwxrwx";
  for (std::size_t place = 0; place < mode.size(); ++place) {
    if ((info.mode & (0400U >> place)) == 0) mode[place] = '-';
  }
  return {name, info.is_folder(), type_letter(info.mode) + mode, info.size, info.modified};
}

std::vector<FileView> files_in(const std::string& folder) {
  std::vector<FileView> files;
  for (const std::string& name : os::list_folder(folder)) {
    if (const auto info = os::file_info(os::join_path(folder, name), os::Links::keep)) {
      files.push_back(file_view(name, *info));
    }
  }
  return files;
}

std::string_view read_at(int file, std::uint64_t offset, std::span<char> buffer) {
  const ssize_t count = pread(file, buffer.data(), buffer.size(), static_cast<off_t>(offset));
  if (count < 0) os::throw_errno("cannot read the file");
  return {buffer.data(), static_cast<std::size_t>(count)};
}

std::string content_type_of(const std::string& path) {
  std::array<char, 512> buffer{};
  const std::string_view head = read_at(os::open_file(path, O_RDONLY).get(), 0, buffer);
  const bool is_binary = std::ranges::any_of(head, [](unsigned char byte) {
    return byte < ' ' &&
           std::string_view("\t\n\f\r\x1b").find(static_cast<char>(byte)) == std::string_view::npos;
  });
  return is_binary ? "application/octet-stream" : "text/plain; charset=utf-8";
}

std::uint64_t start_of_last_lines(int file, std::uint64_t size, long long lines) {
  if (lines == 0 || size == 0) return size;
  Chunk buffer;
  // The last byte begins no line, even if it ends one.
  for (std::uint64_t end = size - 1; end > 0;) {
    const std::uint64_t begin = end - std::min<std::uint64_t>(end, buffer.size());
    const std::string_view bytes = read_at(file, begin, std::span(buffer).first(end - begin));
    for (std::size_t past = bytes.size(); past > 0; --past) {
      if (bytes[past - 1] == '\n' && --lines == 0) return begin + past;
    }
    end = begin;
  }
  return 0;
}

std::uint64_t first_byte_wanted(int file, std::uint64_t size, const Arguments& arguments) {
  if (const auto bytes = arguments.number("c")) return size - std::min<std::uint64_t>(size, *bytes);
  if (!arguments.has("tail") && !arguments.has("n")) return 0;
  return start_of_last_lines(file, size, arguments.number("n").value_or(10));
}

// Gives the offset that was reached.
std::uint64_t print_from(int file, std::uint64_t offset) {
  Chunk buffer;
  while (true) {
    const std::string_view bytes = read_at(file, offset, buffer);
    if (bytes.empty()) return offset;
    print(bytes);
    offset += bytes.size();
  }
}

// Until the file is removed or replaced.
void follow_file(int file, const std::string& path, std::uint64_t inode, std::uint64_t offset) {
  os::FolderWatch writes;
  os::FolderWatch removals;
  if (!writes.add(os::parent_path(path), os::FolderWatch::For::writes) ||
      !removals.add(os::parent_path(path), os::FolderWatch::For::removals)) {
    throw std::runtime_error("cannot watch " + path);
  }
  while (true) {
    const std::optional<os::FileInfo> info = os::file_info(path);
    const bool is_gone = !info || info->inode != inode;
    const bool was_cut = !is_gone && info->size < offset;
    offset = print_from(file, was_cut ? 0 : offset);
    if (is_gone) return;
    os::wait_readable({writes.fd(), removals.fd()});
    writes.take_changed_paths();
    removals.take_changed_paths();
  }
}

void print_file(const std::string& path, const os::FileInfo& info, const Arguments& arguments) {
  if (arguments.has("json") || arguments.has("H")) {
    throw std::runtime_error("-json and -H are for a folder, or for -stat");
  }
  if (!info.is_regular()) throw std::runtime_error(path + " is not a regular file");
  const os::Fd file = os::open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  const std::uint64_t end =
      print_from(file.get(), first_byte_wanted(file.get(), info.size, arguments));
  if (arguments.has("f")) follow_file(file.get(), path, info.inode, end);
}

int alloc_fs(const Arguments& arguments) {
  arguments.forbid_with("stat", {"f", "tail", "n", "c"});
  arguments.forbid_with("n", {"c"});
  arguments.forbid_with("json", {"H"});
  store::Store store = open_store(arguments);
  const std::string path = resolve_in_alloc(store.data_dir(), chosen_alloc(store, arguments),
                                            arguments.operand(1).value_or("."));
  const os::FileInfo info = os::file_info(path).value_or(os::FileInfo{});
  const Sizes sizes = arguments.has("H") ? Sizes::exact : Sizes::rounded;
  if (arguments.has("stat")) {
    FileView file = file_view(os::file_name(path), info);
    if (info.is_regular()) file.content_type = content_type_of(path);
    print(arguments.has("json") ? file_json(file) : file_screen(file, sizes));
  } else if (!info.is_folder()) {
    print_file(path, info, arguments);
  } else if (arguments.has("f") || arguments.has("tail") || arguments.has("n") ||
             arguments.has("c")) {
    throw std::runtime_error("-f, -tail, -n and -c are for a file, and this is a folder");
  } else {
    print(arguments.has("json") ? folder_json(files_in(path))
                                : folder_screen(files_in(path), sizes));
  }
  return 0;
}

}  // namespace

void add_alloc_fs_command(Commands& commands) {
  commands.push_back(
      {.name = "alloc fs",
       .summary = "List an allocation's folders, or print one of its files",
       .description = "PATH starts at the allocation's own folder, which holds alloc/ and a folder "
                      "for each task. Files in a task's secrets/ are not shown.",
       .operands = {alloc_operand, {"PATH", Operand::Kind::text, Operand::Count::optional}},
       .flags = {job_flag,
                 json_flag,
                 {"stat", "", "Describe the file, in place of printing it"},
                 {"H", "", "Show sizes in bytes"},
                 {"f", "", "Keep printing what is added to the file"},
                 {"tail", "", "Print only the last ten lines"},
                 {"n", "LINES", "Print only this many last lines"},
                 {"c", "BYTES", "Print only this many last bytes"}},
       .run = alloc_fs});
}

}  // namespace cli
