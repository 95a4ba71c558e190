#include "jobspec/hcl/files.hpp"

#include <fmt/core.h>

#include <climits>
#include <cstdlib>
#include <filesystem>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/support/file_bytes.hpp"

namespace hcl {
namespace {

namespace fs = std::filesystem;

void require_path(const std::string& path) {
  if (path.size() > PATH_MAX || path.find('\0') != std::string::npos) {
    throw ValueError(fmt::format("{} cannot be a path", quote(path)));
  }
}

bool path_exists(const std::string& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

}  // namespace

std::string Files::locate(const std::string& path) const {
  if (!is_allowed_) throw ValueError("files cannot be read here");
  require_path(path);
  const std::string expanded = expand_home(path);
  const std::string beside = (fs::path(folder_) / expanded).string();
  return !path_exists(beside) && path_exists(expanded) ? expanded : beside;
}

std::string Files::read(const std::string& path) {
  const std::string located = locate(path);
  paths_read_.insert(located);
  std::string bytes;
  try {
    bytes = jobspec::read_regular_file(located, max_file_size);
  } catch (const std::runtime_error& error) {
    throw ValueError(fmt::format("cannot read {}: {}", located, error.what()));
  }
  if (bytes.size() > max_file_size) {
    throw LimitExceeded(
        fmt::format("{} is larger than the limit of {} MiB", located, max_file_size / mebibyte));
  }
  return bytes;
}

bool Files::exists(const std::string& path) {
  const std::string located = locate(path);
  if (!path_exists(located)) return false;
  std::error_code unreadable;
  if (!fs::is_regular_file(located, unreadable)) {
    throw ValueError(fmt::format("{} is not a regular file", located));
  }
  return true;
}

std::vector<std::string> Files::list(const std::string& path, std::size_t depth,
                                     Budget& budget) const {
  constexpr std::size_t cost_of_entry = 4096;
  const fs::path root = fs::path(locate(path.empty() ? "." : path)) / "";
  std::vector<std::string> found;
  std::error_code cause;
  if (!fs::is_directory(root, cause)) return found;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                         cause);
  for (; !cause && entry != fs::end(entry); entry.increment(cause)) {
    budget.spend(cost_of_entry);
    if (static_cast<std::size_t>(entry.depth()) + 1 >= depth) entry.disable_recursion_pending();
    std::error_code dangling;
    if (entry->is_regular_file(dangling)) {
      found.push_back(entry->path().string().substr(root.native().size()));
    }
  }
  if (cause) throw ValueError(fmt::format("cannot list {}: {}", root.string(), cause.message()));
  return found;
}

std::string expand_home(const std::string& path) {
  if (path != "~" && !path.starts_with("~/")) return path;
  const char* home = std::getenv("HOME");
  if (home == nullptr) throw ValueError("cannot expand \"~\": HOME is not set");
  return clean_path(home + path.substr(1));
}

std::string clean_path(const std::string& path) {
  require_path(path);
  std::string cleaned = fs::path(path).lexically_normal().string();
  while (cleaned.size() > 1 && cleaned.ends_with('/')) cleaned.pop_back();
  return cleaned.empty() ? "." : cleaned;
}

std::string absolute_path(const std::string& path) {
  if (path.starts_with('/')) return clean_path(path);
  std::error_code cause;
  const fs::path here = fs::current_path(cause);
  if (cause) throw ValueError("cannot find the working directory: " + cause.message());
  return clean_path(here.string() + "/" + path);
}

}  // namespace hcl
