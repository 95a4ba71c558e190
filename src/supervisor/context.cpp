#include "supervisor/context.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <ctime>

#include "jobspec/support/text.hpp"

namespace supervisor {

void log_line(std::string_view message) {
  (void)os::write_all(STDERR_FILENO, fmt::format("{} [{}] {}\n", std::time(nullptr), getpid(),
                                                 jobspec::printable(message)));
}

void logging_failure(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    log_line(error.what());
  }
}

}  // namespace supervisor
