#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands/common.hpp"
#include "cli/output.hpp"
#include "cli/remote/commands.hpp"
#include "cli/remote/lookup.hpp"
#include "cli/remote/options.hpp"
#include "cli/remote/views.hpp"
#include "cli/reports/timeline.hpp"
#include "jobspec/support/text.hpp"
#include "os/terminal.hpp"

namespace cli::remote {
namespace {

std::string timeline_of(const Alloc& alloc) {
  std::vector<TaskRecord> tasks;
  for (const Json& task : group_of(alloc)["Tasks"].items()) {
    const std::string name = task["Name"].text();
    const model::TaskState* state = alloc.state.find_task(name);
    if (state == nullptr) continue;
    tasks.push_back(
        {.member = {.alloc_id = alloc.state.id,
                    .alloc_name = alloc.state.name(),
                    .job_id = alloc.state.job_id,
                    .label = jobspec::printable(name),
                    .spec = std::make_shared<const jobspec::Task>(jobspec::Task{.name = name})},
         .state = *state,
         .events = alloc.events.at(name)});
  }
  return timeline_text(tasks,
                       os::terminal_size(STDOUT_FILENO).value_or(os::TerminalSize()).columns);
}

std::string status_text(const Cluster& cluster, const Alloc& alloc, const Arguments& arguments) {
  if (arguments.has("json")) return alloc.raw.formatted();
  if (arguments.has("timeline")) return timeline_of(alloc);
  AllocView view = alloc_view(cluster, alloc);
  if (arguments.has("short")) return short_alloc_screen(view, style_for(arguments));
  try {
    if (alloc.status() == "running") add_news_from_node(view, cluster, alloc);
  } catch (const Failure& failure) {
    report_warning(fmt::format("its node gave no resource use or checks: {}", failure.what()));
  }
  return alloc_screen(view, style_for(arguments),
                      arguments.has("stats") ? Stats::show : Stats::hide);
}

}  // namespace

int alloc_status(const Arguments& arguments) {
  if (arguments.has("json") && arguments.has("stats")) {
    throw std::runtime_error("with -address, -json cannot be used with -stats");
  }
  const Cluster cluster(connection_from(arguments));
  print(status_text(cluster, chosen_alloc(cluster, arguments), arguments));
  return 0;
}

}  // namespace cli::remote
