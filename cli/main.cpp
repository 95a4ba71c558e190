#include "supervisor/main.hpp"

#include <span>
#include <string>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/dispatch.hpp"
#include "cli/reports/reports.hpp"
#include "cli/views/json.hpp"
#include "os/fd.hpp"
#include "os/fork.hpp"
#include "os/self.hpp"

int main(int argc, char** argv) {
  if (argc < 1) return 1;
  const std::vector<std::string> args(argv, argv + argc);
  os::ensure_standard_streams();
  os::keep_room_for_title(argc, argv);
  if (const auto arguments = control::read_supervisor_arguments(args)) {
    supervisor::run(*arguments, {cli::write_reports, cli::task_states_json});
  }
  // No output is buffered, and the libraries' exit handlers would only free memory.
  os::exit_at_once(cli::dispatch(cli::all_commands(), std::span(args).subspan(1)));
}
