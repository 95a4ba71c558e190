#include "drivers/exec.hpp"

#include <fmt/core.h>

#include <csignal>

#include "drivers/host_process.hpp"
#include "drivers/limits.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/namespaces.hpp"

namespace drivers {
namespace {

std::string refusal_for(const std::string& cause) {
  return fmt::format(
      "this host does not let the exec driver isolate a task ({}); driver = \"raw_exec\" runs it "
      "without isolation",
      cause);
}

bool works_in_project(const HostConfig& config) {
  return !config.work_dir.empty() && !config.work_dir.starts_with('/');
}

std::string work_dir_inside(const Launch& launch, const HostConfig& config) {
  if (config.work_dir.empty()) return "/";
  return os::normal_path(os::join_path(launch.job_dir, config.work_dir));
}

bool is_file(const std::string& path) {
  const auto info = os::file_info(path);
  return info && info->is_regular();
}

// In the task's own files, as it sees them.
std::optional<std::string> find_own_command(const Launch& launch, const std::string& command) {
  for (const std::string folder : {"/local/", "/"}) {
    const std::string path = folder + command;
    if (is_file(launch.task_folder() + path)) return os::normal_path(path);
  }
  return std::nullopt;
}

bool runs_project_file(const Launch& launch, const std::string& command) {
  const bool is_bare = command.find('/') == std::string::npos;
  return !command.starts_with('/') && !find_own_command(launch, command) &&
         !(is_bare && os::find_in_path(command, usual_path)) &&
         is_file(os::join_path(launch.job_dir, command));
}

// The project's folder is shown only to a task that asks for it, by a relative path.
os::PrivateRoot root_for(const Launch& launch, const HostConfig& config) {
  os::PrivateRoot root{
      .folder = launch.task_folder(),
      .system_folders = {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/sys",
                         "/run/resolvconf", "/run/systemd/resolve"},
      .binds = {{.source = launch.sandbox.folder + "/alloc", .target = "/alloc"}}};
  if (runs_project_file(launch, config.command)) {
    root.binds.push_back({launch.job_dir, launch.job_dir, true});
  }
  if (works_in_project(config)) {
    const std::string folder = work_dir_inside(launch, config);
    root.binds.push_back({folder, folder});
  }
  for (const Mount& mount : launch.mounts) {
    root.binds.push_back(
        {mount.host_path, os::normal_path("/" + mount.task_path), mount.read_only});
  }
  return root;
}

// As in Nomad, root's tasks run as nobody. Anyone else can only be themselves.
os::User user_for(const Launch& launch) {
  const unsigned uid = os::current_uid();
  if (launch.user.empty() && uid != 0) return {.uid = uid};
  os::User user = os::find_user(launch.user.empty() ? "nobody" : launch.user);
  if (uid != 0 && user.uid != uid) {
    throw Unrecoverable(fmt::format("only root can run an exec task as user \"{}\"", launch.user));
  }
  return user;
}

// `beside` is a process in the task's namespaces, through which its mounts can be seen.
std::string find_inside(const std::string& command, const Launch& launch, const os::Spawn& child,
                        int beside) {
  const std::string root = fmt::format("/proc/{}/root", beside);
  jobspec::Strings folders = {"/local", "/"};
  if (command.find('/') == std::string::npos) {
    std::ranges::copy(jobspec::split(child.environment.at("PATH"), ":"),
                      std::back_inserter(folders));
  }
  folders.insert(folders.end(), {launch.job_dir, child.work_dir});
  for (const std::string& folder : folders) {
    std::string file = os::normal_path(os::join_path(folder, command));
    if (!file.starts_with('/') || !is_file(root + file)) continue;
    // A template or a download has no such bit of its own.
    const std::string own = launch.task_folder() + file;
    if (is_file(own) && os::is_inside(launch.task_folder(), own)) os::make_executable(own);
    return file;
  }
  // It may lie behind an absolute link, which can only be followed from inside.
  if (command.starts_with('/') && !os::exists(command)) return command;
  throw Unrecoverable(fmt::format(
      "command \"{}\" not found in the task's folder or on PATH ({}); of the host's folders, an "
      "exec task sees only /usr, /bin, /sbin, /lib and /etc",
      command, child.environment.at("PATH")));
}

os::Spawn spawn_inside(const Launch& launch, const HostConfig& config, jobspec::Strings command,
                       int beside) {
  os::Spawn child{.environment = launch.environment, .work_dir = work_dir_inside(launch, config)};
  if (os::User user = user_for(launch); os::current_uid() == 0) {
    child.environment.insert({{"USER", user.name}, {"LOGNAME", user.name}});
    child.user = std::move(user);
  }
  child.environment.insert(
      {{"PATH", usual_path}, {"HOME", "/local"}, {"TMPDIR", "/tmp"}, {"PWD", child.work_dir}});
  for (const auto& [name, value] : launch.sandbox.caller_environment) {
    if (name == "LANG" || name == "TZ" || name == "TERM") child.environment.emplace(name, value);
  }
  child.program = command.front() = find_inside(command.front(), launch, child, beside);
  child.args = std::move(command);
  return child;
}

os::Cgroup cgroup_for(const Launch& launch) { return os::Cgroup("runner-" + launch.run_id); }

void apply_limits(const os::Cgroup& cgroup, const Launch& launch, const StartContext& context) {
  const auto apply = [&](const char* what, auto limit) {
    try {
      (cgroup.*limit)(limits_for(launch.resources));
    } catch (const std::exception& error) {
      context.notify(fmt::format("The {} limit is not enforced: {}", what, error.what()));
    }
  };
  apply("memory", &os::Cgroup::limit_memory);
  apply("CPU", &os::Cgroup::limit_cpu);
}

class IsolatedProcess final : public HostProcess {
 public:
  IsolatedProcess(os::Spawn child, const HostConfig& config, int keeper, os::Cgroup cgroup)
      : HostProcess(std::move(child), config,
                    [&](const os::Spawn& ready) {
                      return os::spawn_beside(keeper, ready, cgroup.folders());
                    }),
        keeper_(keeper),
        cgroup_(std::move(cgroup)) {}

  std::optional<model::Exit> check() override {
    std::optional<model::Exit> exit = HostProcess::check();
    if (!exit) {
      // Those that are still stopping are the keeper's children, so only its end is heard of here.
      if (has_first_process_ended()) os::end_namespaces_when_empty(keeper_);
      return exit;
    }
    if (exit->code != 0 && cgroup_.has_killed_for_memory()) {
      exit->oom_killed = true;
      exit->message = "OOM Killed";
    }
    cgroup_.remove();
    return exit;
  }

 private:
  int keeper_;
  os::Cgroup cgroup_;
};

class IsolatedExec final : public Driver {
 public:
  [[nodiscard]] Traits traits() const override {
    return {.kill_signal = SIGINT, .is_isolated = true};
  }

  [[nodiscard]] std::unique_ptr<Workload> start(const Launch& launch,
                                                const StartContext& context) const override {
    const HostConfig config = read_host_config(launch.config_json);
    if (config.command.empty()) throw Unrecoverable("config.command is not set");
    jobspec::Strings command = config.args;
    command.insert(command.begin(), config.command);
    const os::Cgroup cgroup = cgroup_for(launch);
    try {
      const int keeper = os::make_namespaces(root_for(launch, config));
      os::Spawn child = spawn_inside(launch, config, std::move(command), keeper);
      apply_limits(cgroup, launch, context);
      return std::make_unique<IsolatedProcess>(std::move(child), config, keeper, cgroup);
    } catch (const std::exception& error) {
      os::kill_descendants();
      cgroup.remove();
      const std::optional<std::string> refusal = why_unusable();
      if (!refusal && os::is_shortage(error)) throw;
      throw Unrecoverable(refusal.value_or(error.what()));
    }
  }

  [[nodiscard]] int exec(const Launch& launch, const model::RunHandle& run,
                         const Exec& exec) const override {
    const std::optional<int> pid = os::pid_of(run.process);
    if (!pid) throw std::runtime_error("the task is not running");
    // Under cgroup v2, a caller from another login session may not join them.
    jobspec::Strings cgroups = cgroup_for(launch).folders_holding(*pid);
    if (os::current_uid() != 0 && cgroup_for(launch).folders().empty()) cgroups.clear();
    return run_host_command(
        spawn_inside(launch, read_host_config(launch.config_json), exec.command, *pid), exec,
        [&](const os::Spawn& ready) { return os::spawn_beside(*pid, ready, cgroups); });
  }

  [[nodiscard]] std::optional<Usage> usage(const model::RunHandle& run) const override {
    return host_usage(run);
  }

  void sweep(const Launch& launch, const model::RunHandle& run) const override {
    sweep_host_processes(launch, run);
    cgroup_for(launch).remove();
  }

  [[nodiscard]] std::optional<std::string> why_unusable() const override {
    const std::optional<std::string> cause = os::why_no_namespaces();
    return cause ? std::optional(refusal_for(*cause)) : std::nullopt;
  }
};

}  // namespace

const Driver& isolated_exec() {
  static const IsolatedExec driver;
  return driver;
}

}  // namespace drivers
