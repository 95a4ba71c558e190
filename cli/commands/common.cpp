#include "cli/commands/common.hpp"

#include <unistd.h>

#include <stdexcept>

#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace cli {

ScreenStyle style_for(const Arguments& arguments) {
  return {.now = std::chrono::system_clock::now(), .verbose = arguments.has("verbose")};
}

model::Alloc chosen_alloc(store::Store& store, const Arguments& arguments,
                          const std::optional<std::string>& task) {
  if (!arguments.has("job")) return find_alloc(store, arguments.operand(0));
  if (arguments.operands.empty()) throw std::runtime_error("-job needs a job's id");
  return find_alloc_of_job(store, arguments.operands[0], task);
}

void say(std::string_view message) { print_error(jobspec::printable(message) + '\n'); }

std::string read_input(const std::string& path) {
  return path == "-" ? os::read_to_end(STDIN_FILENO) : os::read_file(path);
}

}  // namespace cli
