#include "cli/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <string>

#include "jobspec/support/text.hpp"
#include "os/fd.hpp"

namespace cli {
namespace {

void report_as(std::string_view label, std::string_view message) {
  std::string text(label);
  if (message.ends_with('\n')) message.remove_suffix(1);
  for (const std::string& line : jobspec::split(message, "\n")) {
    text += jobspec::printable(line) + '\n';
  }
  print_error(text);
}

}  // namespace

void print(std::string_view text) {
  if (os::write_all(STDOUT_FILENO, text)) return;
  if (errno == EPIPE) throw PipeClosed();
  os::throw_errno("cannot write to standard output");
}

void print_error(std::string_view text) { static_cast<void>(os::write_all(STDERR_FILENO, text)); }

void report_error(std::string_view message) { report_as("Error: ", message); }

void report_warning(std::string_view message) { report_as("Warning: ", message); }

}  // namespace cli
