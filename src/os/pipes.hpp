#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "os/fd.hpp"

// Moving much output from a pipe to a file, and other small services for logs and journals.
namespace os {

// Makes a pipe whose ends have different owners.
void join_by_pipe(Fd& reader, Fd& writer);

// Lets the pipe hold more, so that its writer and its reader take turns less often.
void widen_pipe(int pipe);

// Moves what is waiting, up to `most` bytes, without copying it through this process. 0 if none
// was moved, for whatever reason: a plain read or write will tell which.
[[nodiscard]] std::size_t move_from_pipe(int pipe, int target, std::size_t most);

// As much as the file takes. Less than all leaves errno set.
[[nodiscard]] std::size_t write_some(int file, std::string_view bytes);

// Moves to the end of the file, and gives its size.
std::size_t seek_end(int file);

// A file with no name, for output that nobody reads while it is being written.
[[nodiscard]] Fd make_memory_file();
[[nodiscard]] std::string read_head(int file, std::size_t most);

// Whether the open file no longer has a name.
[[nodiscard]] bool is_unlinked(int file);

}  // namespace os
