#include "cli/commands/job_stop.hpp"

#include <fmt/core.h>

#include <map>

#include "cli/commands/common.hpp"
#include "cli/output.hpp"
#include "cli/remote/commands.hpp"
#include "cli/remote/lookup.hpp"
#include "cli/remote/options.hpp"
#include "cli/remote/outlook.hpp"
#include "cli/remote/retry.hpp"

namespace cli::remote {
namespace {

// Nomad answers a stop at once, while the tasks still run.
void await_stop(const Cluster& cluster, const std::string& id) {
  Outlook outlook;
  keep_looking(cluster, job_path(id, "allocations"), std::chrono::milliseconds(500), [&] {
    outlook = Outlook::read(cluster, id);
    return !outlook.is_stopped() || outlook.has_ended();
  });
  if (!outlook.is_stopped()) {
    throw std::runtime_error(fmt::format("job \"{}\" was started again from elsewhere", id));
  }
  for (const Alloc& alloc : outlook.allocs) {
    if (alloc.status() != "unknown") continue;
    report_warning(fmt::format("{} may still run: its node is out of contact", alloc.state.name()));
  }
}

void name_live_children(const Cluster& cluster, const Json& job) {
  for (const Json& child : children_of(cluster, job)) {
    if (child["Status"].text() == "dead") continue;
    say(fmt::format("Its child \"{}\" runs on.", child["ID"].text()));
  }
}

}  // namespace

int job_stop(const Arguments& arguments) {
  arguments.forbid_with("address", {"force"});
  const Cluster cluster(connection_from(arguments));
  const bool purges = arguments.has("purge");
  std::map<std::string, Json> jobs;
  const std::vector<std::string> ids = jobs_to_stop(arguments, [&](const std::string& typed) {
    const Json job = find_job(cluster, typed);
    return jobs.emplace(job["ID"].text(), job).first->first;
  });
  for (const std::string& id : ids) {
    cluster.remove(job_path(id),
                   {{"purge", format_bool(purges)},
                    {"no_shutdown_delay", format_bool(arguments.has("no-shutdown-delay"))}});
  }
  for (const std::string& id : ids) {
    if (arguments.has("detach")) {
      say(fmt::format("Job \"{}\" is stopping.", id));
      continue;
    }
    await_stop(cluster, id);
    say(fmt::format("Job \"{}\" is {}.", id, purges ? "stopped and purged" : "stopped"));
    name_live_children(cluster, jobs.at(id));
  }
  return 0;
}

}  // namespace cli::remote
