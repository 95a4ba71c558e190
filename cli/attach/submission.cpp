#include "cli/attach/submission.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <stdexcept>

#include "cli/job_file.hpp"
#include "cli/lookup.hpp"
#include "cli/reports/output_dir.hpp"
#include "jobspec/support/text.hpp"
#include "model/ids.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/host.hpp"
#include "os/processes.hpp"
#include "os/tcp.hpp"

namespace cli {
namespace {

constexpr auto ci_stop_timeout = std::chrono::seconds(5);

std::optional<int> small_number(const Arguments& arguments, std::string_view flag) {
  const std::optional<long long> number = arguments.number(flag);
  if (number > INT_MAX) throw std::runtime_error(fmt::format("-{} is too large", flag));
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

os::ProcessId chosen_owner(const Arguments& arguments) {
  const std::optional<int> pid = small_number(arguments, "owner");
  if (!pid) return {};
  if (const std::optional<os::ProcessId> process = os::identify(*pid)) return *process;
  throw std::runtime_error(fmt::format("-owner: no process has the id {}", *pid));
}

jobspec::StringMap chosen_volumes(const Arguments& arguments, const jobspec::Job& job) {
  jobspec::Strings sources;
  for (const jobspec::Group& group : job.groups) {
    for (const jobspec::Volume& volume : group.volumes) sources.push_back(volume.source);
  }
  jobspec::StringMap volumes;
  for (const std::string& setting : arguments.values("volume")) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos || equals + 1 == setting.size()) {
      throw std::runtime_error(fmt::format("-volume needs SOURCE=PATH, not \"{}\"", setting));
    }
    const std::string source = setting.substr(0, equals);
    const std::string path = os::absolute_path(setting.substr(equals + 1));
    if (std::ranges::count(sources, source) == 0) {
      throw std::runtime_error("-volume: the job has " +
                               no_such("volume with the source", source, sources));
    }
    if (!os::exists(path)) throw std::runtime_error("-volume: there is no " + path);
    if (!volumes.emplace(source, path).second) {
      throw std::runtime_error(fmt::format("-volume is given twice for \"{}\"", source));
    }
  }
  return volumes;
}

std::string chosen_ip(const Arguments& arguments) {
  const std::optional<std::string> ip = arguments.value("publish-ip");
  if (!ip) return {};
  in6_addr parsed{};
  if (inet_pton(AF_INET, ip->c_str(), &parsed) != 1 &&
      inet_pton(AF_INET6, ip->c_str(), &parsed) != 1) {
    throw std::runtime_error(fmt::format("-publish-ip needs an IP address, not \"{}\"", *ip));
  }
  if (const std::optional<std::string> obstacle = os::why_cannot_listen(*ip, 0)) {
    throw std::runtime_error(fmt::format("-publish-ip: cannot listen on {}: {}", *ip, *obstacle));
  }
  return *ip;
}

std::string made_output_dir(const Arguments& arguments) {
  const std::optional<std::string> given = arguments.value("output-dir");
  if (!given) return {};
  std::string folder = os::absolute_path(*given);
  make_users_folder(folder);
  if (access((folder + "/.").c_str(), W_OK | X_OK) != 0) {
    os::throw_errno("-output-dir: cannot write to " + folder);
  }
  return folder;
}

}  // namespace

void check_run_flags(const Arguments& arguments) {
  arguments.forbid_with("output",
                        {"attach", "detach", "ci", "watch", "in-place", "timeout", "stop-timeout",
                         "output-dir", "owner", "volume", "publish-ip", "check-index", "verbose"});
  arguments.forbid_with("detach", {"attach", "ci", "watch"});
  arguments.forbid_with("ci", {"watch", "in-place", "check-index"});
  if (arguments.has("owner") && !arguments.has("detach")) {
    throw std::runtime_error("-owner needs -detach");
  }
  if (arguments.has("watch") && arguments.operand(0) == "-") {
    throw std::runtime_error("-watch needs a file, not standard input");
  }
  if (arguments.duration("timeout") == model::Duration::zero()) {
    throw std::runtime_error("-timeout must be longer than 0s");
  }
  for (const std::string_view flag : {"name", "output-dir", "publish-ip"}) {
    if (arguments.value(flag) == "") throw std::runtime_error(fmt::format("-{} is empty", flag));
  }
  const std::string name = arguments.value("name").value_or("");
  if (name.find_first_of(" \t") != std::string::npos || jobspec::printable(name) != name) {
    throw std::runtime_error("-name cannot hold spaces or control characters");
  }
}

jobspec::Job job_to_run(const Arguments& arguments, jobspec::Job job) {
  if (const auto name = arguments.value("name")) job = jobspec::with_id(job, *name);
  if (!arguments.has("ci")) return job;
  const std::string suffix = model::short_id(model::Random(os::random_seed()).id());
  return jobspec::without_default_retries(jobspec::with_id(job, job.id + "/ci-" + suffix));
}

model::request::Submit make_submission(const Arguments& arguments, const jobspec::Job& job) {
  model::request::Submit submission{.job = jobspec::to_stored(job),
                                    .options = {.job_dir = job_folder_of(arguments.operands.at(0)),
                                                .ci = arguments.has("ci"),
                                                .timeout = arguments.duration("timeout"),
                                                .stop_timeout = arguments.duration("stop-timeout"),
                                                .volumes = chosen_volumes(arguments, job),
                                                .publish_ip = chosen_ip(arguments)},
                                    .environment = os::current_environment(),
                                    .owner = chosen_owner(arguments),
                                    .in_place = arguments.has("in-place") || arguments.has("watch"),
                                    .is_renamed = arguments.has("name"),
                                    .expected_index = small_number(arguments, "check-index")};
  model::RunOptions& options = submission.options;
  if (options.ci && !options.stop_timeout) options.stop_timeout = ci_stop_timeout;
  options.output_dir = made_output_dir(arguments);
  return submission;
}

std::optional<std::string> idle_disconnect_warning(const jobspec::Job& job) {
  for (const jobspec::Group& group : job.groups) {
    if (!group.stop_after_disconnect) continue;
    return fmt::format(
        "group \"{}\": stop_after_client_disconnect does nothing while the job has no owner to "
        "lose. Give it one with -attach, -detach -owner PID or `runner job attach`.",
        group.name);
  }
  return std::nullopt;
}

}  // namespace cli
