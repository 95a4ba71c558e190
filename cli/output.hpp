#pragma once

#include <exception>
#include <string_view>

// The standard streams. Nothing is buffered, so print a whole screen in one call.
namespace cli {

// Whoever read the output has left, as `head` does. The command ends without a message.
struct PipeClosed : std::exception {};

// To standard output. Throws PipeClosed, or an error for any other failure, such as a full disk.
void print(std::string_view text);

// To standard error. A failure is passed over, since there is nowhere left to report it.
void print_error(std::string_view text);

// Each prints its label, the message made safe for a terminal, and a line end, to standard error.
void report_error(std::string_view message);
void report_warning(std::string_view message);

}  // namespace cli
