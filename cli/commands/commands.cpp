#include "cli/commands/commands.hpp"

#include "cli/output.hpp"
#include "cli/release.hpp"

namespace cli {
namespace {

int print_version(const Arguments& /*arguments*/) {
  print("runner v" RUNNER_RELEASE "\n");
  return 0;
}

}  // namespace

Commands all_commands() {
  Commands commands;
  add_jobspec_commands(commands);
  add_job_run_commands(commands);
  add_status_commands(commands);
  add_job_logs_command(commands);
  add_alloc_logs_command(commands);
  add_job_stop_command(commands);
  add_control_commands(commands);
  add_job_plan_command(commands);
  add_update_commands(commands);
  add_history_commands(commands);
  add_dispatch_commands(commands);
  add_alloc_fs_command(commands);
  add_alloc_exec_command(commands);
  add_service_commands(commands);
  add_var_commands(commands);
  add_system_commands(commands);
  commands.push_back({.name = "version", .summary = "Print the version", .run = print_version});
  add_completion_command(commands);
  add_manual_command(commands);
  return commands;
}

}  // namespace cli
