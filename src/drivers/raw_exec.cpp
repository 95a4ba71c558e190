#include "drivers/raw_exec.hpp"

#include <fmt/core.h>

#include <csignal>
#include <system_error>

#include "drivers/host_process.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace drivers {
namespace {

// A bare name is a program on PATH before it is a file of the project, so that a stray ./test
// does not stand in for test(1).
std::string find_command(const std::string& command, const Launch& launch, const os::Spawn& child) {
  if (command.starts_with('/')) return command;
  const bool is_bare = command.find('/') == std::string::npos;
  const std::string& path = child.environment.at("PATH");
  const jobspec::Strings own = {launch.task_folder() + "/local", launch.task_folder()};
  jobspec::Strings project = {launch.job_dir};
  if (child.work_dir != launch.job_dir && child.work_dir != launch.task_folder()) {
    project.push_back(child.work_dir);
  }
  const auto find_in = [&](const jobspec::Strings& folders) -> std::optional<std::string> {
    for (const std::string& folder : folders) {
      std::string file = os::join_path(folder, command);
      if (const auto info = os::file_info(file); info && info->is_regular()) return file;
    }
    return std::nullopt;
  };

  if (const auto file = find_in(own)) {
    os::make_executable(*file);  // A template or a download has no such bit of its own.
    return *file;
  }
  if (const auto file = is_bare ? os::find_in_path(command, path) : std::nullopt) return *file;
  if (const auto file = find_in(project)) return *file;
  throw Unrecoverable(fmt::format("command \"{}\" not found; looked in {}, {}{}", command,
                                  jobspec::join(own, ", "), jobspec::join(project, ", "),
                                  is_bare ? " and on PATH (" + path + ")" : ""));
}

std::optional<os::User> other_user(const std::string& name) {
  if (name.empty()) return std::nullopt;
  os::User user = os::find_user(name);
  if (user.uid == os::current_uid()) return std::nullopt;
  if (os::current_uid() != 0) {
    throw Unrecoverable(fmt::format("only root can run a raw_exec task as user \"{}\"", name));
  }
  return user;
}

os::Spawn spawn_for(const Launch& launch, const HostConfig& config, jobspec::Strings command) {
  os::Spawn child{.environment = launch.environment, .user = other_user(launch.user)};
  if (child.user) {
    child.environment.insert(
        {{"HOME", child.user->home}, {"USER", child.user->name}, {"LOGNAME", child.user->name}});
  }
  child.work_dir = config.work_dir.empty()
                       ? launch.task_folder()
                       : os::normal_path(os::join_path(launch.job_dir, config.work_dir));
  child.environment.emplace("PWD", child.work_dir);
  child.environment.insert(launch.sandbox.caller_environment.begin(),
                           launch.sandbox.caller_environment.end());
  child.environment.emplace("PATH", usual_path);
  child.program = find_command(command.front(), launch, child);
  // Python and others find their own files from this name, so it must not be relative.
  if (command.front().find('/') != std::string::npos ||
      child.program != os::find_in_path(command.front(), child.environment.at("PATH"))) {
    command.front() = child.program;
  }
  child.args = std::move(command);
  return child;
}

// With no mount namespace, a volume is a link in the task's folder.
void link_volumes(const Launch& launch) {
  for (const Mount& mount : launch.mounts) {
    const std::string link = os::normal_path(launch.task_folder() + "/" + mount.task_path);
    if (!os::is_inside(launch.sandbox.folder, os::parent_path(link))) {
      throw Unrecoverable(fmt::format(
          "volume destination \"{}\" lies outside the allocation's folder", mount.task_path));
    }
    os::make_folder(os::parent_path(link));
    os::make_symlink(mount.host_path, link);
  }
}

std::string hint_for(const std::system_error& error, const std::string& program) {
  if (error.code() == std::errc::executable_format_error) return " (does it lack a #! line?)";
  if (!os::exists(program) || std::string_view(error.what()).find(program) == std::string::npos) {
    return "";
  }
  if (error.code() == std::errc::no_such_file_or_directory) {
    return " (its interpreter is missing, or its #! line ends in a carriage return)";
  }
  return os::is_executable_file(program) ? "" : " (try chmod +x)";
}

class RawExec final : public Driver {
 public:
  [[nodiscard]] Traits traits() const override { return {.kill_signal = SIGINT}; }

  [[nodiscard]] std::unique_ptr<Workload> start(const Launch& launch,
                                                const StartContext& /*context*/) const override {
    const HostConfig config = read_host_config(launch.config_json);
    if (config.command.empty()) throw Unrecoverable("config.command is not set");
    link_volumes(launch);
    jobspec::Strings command = config.args;
    command.insert(command.begin(), config.command);
    const os::Spawn child = spawn_for(launch, config, std::move(command));
    try {
      return std::make_unique<HostProcess>(child, config);
    } catch (const std::system_error& error) {
      if (os::is_shortage(error)) throw;
      throw Unrecoverable(error.what() + hint_for(error, child.program));
    }
  }

  [[nodiscard]] int exec(const Launch& launch, const model::RunHandle& /*run*/,
                         const Exec& exec) const override {
    return run_host_command(spawn_for(launch, read_host_config(launch.config_json), exec.command),
                            exec);
  }

  [[nodiscard]] std::optional<Usage> usage(const model::RunHandle& run) const override {
    return host_usage(run);
  }

  void sweep(const Launch& launch, const model::RunHandle& run) const override {
    sweep_host_processes(launch, run);
  }
};

}  // namespace

const Driver& raw_exec() {
  static const RawExec driver;
  return driver;
}

}  // namespace drivers
