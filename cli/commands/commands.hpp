#pragma once

#include "cli/command.hpp"

// Each file in this folder adds its own rows.
namespace cli {

[[nodiscard]] Commands all_commands();

void add_jobspec_commands(Commands& commands);
void add_job_run_commands(Commands& commands);
void add_job_logs_command(Commands& commands);
void add_alloc_logs_command(Commands& commands);
void add_status_commands(Commands& commands);
void add_job_stop_command(Commands& commands);
void add_control_commands(Commands& commands);
void add_job_plan_command(Commands& commands);
void add_update_commands(Commands& commands);
void add_history_commands(Commands& commands);
void add_dispatch_commands(Commands& commands);
void add_alloc_fs_command(Commands& commands);
void add_alloc_exec_command(Commands& commands);
void add_service_commands(Commands& commands);
void add_var_commands(Commands& commands);
void add_system_commands(Commands& commands);
void add_completion_command(Commands& commands);
void add_manual_command(Commands& commands);

}  // namespace cli
