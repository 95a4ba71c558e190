#include "artifacts/git.hpp"

#include <fmt/core.h>

#include <array>
#include <csignal>

#include "artifacts/progress.hpp"
#include "http/url.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/spawn.hpp"

namespace artifacts {
namespace {

constexpr std::chrono::minutes longest_git_silence{10};
constexpr std::size_t kept_output = 4096;

// Headers go through the environment, to keep them out of the process list.
void add_git_setting(os::Environment& environment, const std::string& key,
                     const std::string& value) {
  const long long count = jobspec::parse_integer(environment["GIT_CONFIG_COUNT"]).value_or(0);
  environment[fmt::format("GIT_CONFIG_KEY_{}", count)] = key;
  environment[fmt::format("GIT_CONFIG_VALUE_{}", count)] = value;
  environment["GIT_CONFIG_COUNT"] = std::to_string(count + 1);
}

os::Environment git_environment(const Source& source, const std::string& folder,
                                os::Environment environment) {
  // A job run from a git hook has these, and they would point git at the caller's repository.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
                           "GIT_COMMON_DIR", "GIT_ALTERNATE_OBJECT_DIRECTORIES"}) {
    environment.erase(name);
  }
  environment.try_emplace("PATH", "/usr/local/bin:/usr/bin:/bin");
  environment["LC_ALL"] = "C";
  environment["GIT_TERMINAL_PROMPT"] = "0";
  if (source.insecure) environment["GIT_SSL_NO_VERIFY"] = "1";
  for (const auto& [name, value] : source.headers) {
    add_git_setting(environment, fmt::format("http.{}.extraHeader", source.url),
                    fmt::format("{}: {}", name, value));
  }
  if (!source.ssh_key.empty()) {
    const std::string key_file = os::join_path(os::parent_path(folder), "ssh-key");
    os::write_file(key_file, source.ssh_key, 0600);
    environment["RUNNER_SSH_KEY"] = key_file;
    environment.try_emplace("GIT_SSH_COMMAND", "ssh").first->second += R"( -i "$RUNNER_SSH_KEY")";
  }
  return environment;
}

class Git {
 public:
  Git(const Source& source, const std::string& folder, const Context& context)
      : folder_(folder),
        credentials_(http::split_url(source.url).credentials),
        environment_(git_environment(source, folder, context.environment)),
        progress_(context) {}

  void run(jobspec::Strings args) {
    const auto program = os::find_in_path("git", environment_["PATH"]);
    if (!program) throw Permanent("git is not installed, or is not on the PATH");
    const std::string verb = args.front();
    args.insert(args.begin(), "git");
    os::Pipe pipe = os::make_pipe();
    const int pid = os::spawn({.program = *program,
                               .args = std::move(args),
                               .environment = environment_,
                               .work_dir = folder_,
                               .fds = {-1, -1, pipe.writer.get()},
                               .dies_with_parent = true});
    pipe.writer.close();
    const bool has_ended = follow(pipe.reader.get());
    if (!has_ended) kill(pid, SIGKILL);
    if (os::wait_for(pid).code == 0) return;
    throw std::runtime_error(
        fmt::format("git {}: {}", verb, has_ended ? complaint() : "it has stalled"));
  }

 private:
  // False if git falls silent for too long.
  bool follow(int fd) {
    output_.clear();
    std::array<char, kept_output> buffer{};
    while (os::wait_readable({fd}, longest_git_silence)) {
      const std::size_t size = os::read_some(fd, buffer).value_or(0);
      if (size == 0) return true;
      output_.append(buffer.data(), size);
      if (output_.size() > 2 * kept_output) output_.erase(0, output_.size() - kept_output);
      progress_.tell([this] { return "git: " + lines().back(); });
    }
    return false;
  }

  // Fit to be shown, and never empty.
  [[nodiscard]] jobspec::Strings lines() const {
    std::string text = jobspec::replace_all(jobspec::trim(output_), "\r", "\n");
    if (!credentials_.empty()) text = jobspec::replace_all(text, credentials_ + "@", "");
    jobspec::Strings shown = jobspec::split(text, "\n");
    for (std::string& line : shown) line = jobspec::printable(line);
    return shown;
  }

  // General advice follows git's errors, and ssh's come without a prefix.
  [[nodiscard]] std::string complaint() const {
    jobspec::Strings causes = lines();
    const std::string last = causes.back();
    std::erase_if(causes, [](const std::string& line) {
      return !line.starts_with("fatal: ") && !line.starts_with("error: ") &&
             !line.starts_with("ssh: ") && !line.starts_with("Host key") &&
             line.find("Permission denied") == std::string::npos;
    });
    return causes.empty() ? last : jobspec::join(causes, "; ");
  }

  std::string folder_;
  std::string credentials_;
  os::Environment environment_;
  Progress progress_;
  std::string output_;
};

}  // namespace

void clone(const Source& source, const std::string& folder, const Context& context) {
  Git git(source, folder, context);
  const bool is_shallow = source.depth > 0;
  jobspec::Strings args{"clone", "--progress", "--no-hardlinks"};
  if (is_shallow) args.push_back(fmt::format("--depth={}", source.depth));
  if (is_shallow && !source.ref.empty()) args.push_back("--branch=" + source.ref);
  args.insert(args.end(), {"--", source.url, "."});
  git.run(args);
  if (!is_shallow && !source.ref.empty()) git.run({"checkout", "--quiet", source.ref, "--"});
  if (os::exists(os::join_path(folder, ".gitmodules"))) {
    git.run({"submodule", "update", "--init", "--recursive", "--progress"});
  }
}

}  // namespace artifacts
