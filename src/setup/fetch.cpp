#include "setup/fetch.hpp"

#include <grp.h>
#include <unistd.h>

#include <stdexcept>

#include "artifacts/artifacts.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/spawn.hpp"

namespace setup {
namespace {

void give_tree(const std::string& path, const os::User& user) {
  if (lchown(path.c_str(), user.uid, user.gid) != 0) os::throw_errno("cannot chown " + path);
  const std::optional<os::FileInfo> info = os::file_info(path, os::Links::keep);
  if (!info || !info->is_folder()) return;
  for (const std::string& name : os::list_folder(path)) give_tree(os::join_path(path, name), user);
}

unsigned group_named(const std::string& name) {
  if (const auto gid = jobspec::parse_integer(name)) return static_cast<unsigned>(*gid);
  if (const group* entry = getgrnam(name.c_str())) return entry->gr_gid;
  throw std::runtime_error("cannot chown: this host has no group \"" + name + "\"");
}

// USER or USER:GROUP. A container's need not exist on the host, so numbers are taken as they are.
os::User user_named(const std::string& text) {
  const std::vector<std::string> parts = jobspec::split(text, ":");
  const std::optional<long long> uid = jobspec::parse_integer(parts.front());
  os::User user = uid ? os::User{static_cast<unsigned>(*uid), static_cast<unsigned>(*uid)}
                      : os::find_user(parts.front());
  if (parts.size() > 1 && !parts.back().empty()) user.gid = group_named(parts.back());
  return user;
}

}  // namespace

void fetch_artifacts(const Host& host, const model::JobState& job, const model::Alloc& alloc,
                     const jobspec::Task& task,
                     const std::function<void(const std::string&)>& progress) {
  const TaskContext context(host, job, alloc, &task);
  for (jobspec::Artifact artifact : task.artifacts) {
    artifact.source = context.interpolate(artifact.source);
    artifact.destination = context.interpolate(artifact.destination);
    for (auto& [name, value] : artifact.options) value = context.interpolate(value);
    for (auto& [name, value] : artifact.headers) value = context.interpolate(value);
    const std::string destination = context.host_path(artifact.destination);
    artifacts::fetch(artifact, destination,
                     {host.data_dir.alloc_folder(alloc.id), host.caller_environment, progress});
    if (artifact.chown && !task.user.empty()) {
      give_tree(destination, user_named(context.interpolate(task.user)));
    }
  }
}

}  // namespace setup
