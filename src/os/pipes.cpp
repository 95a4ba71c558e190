#include "os/pipes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace os {

void join_by_pipe(Fd& reader, Fd& writer) {
  Pipe pipe = make_pipe();
  reader = std::move(pipe.reader);
  writer = std::move(pipe.writer);
}

// Linux allows a user 64 MiB of pipes in all, and then makes each new one tiny.
void widen_pipe(int pipe) { fcntl(pipe, F_SETPIPE_SZ, 512 << 10); }

std::size_t move_from_pipe(int pipe, int target, std::size_t most) {
  return std::max<ssize_t>(splice(pipe, nullptr, target, nullptr, most, SPLICE_F_NONBLOCK), 0);
}

std::size_t write_some(int file, std::string_view bytes) {
  std::size_t written = 0;
  while (written < bytes.size()) {
    const ssize_t count = write(file, bytes.data() + written, bytes.size() - written);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    written += count;
  }
  return written;
}

std::size_t seek_end(int file) { return std::max<off_t>(lseek(file, 0, SEEK_END), 0); }

Fd make_memory_file() { return own(memfd_create("output", MFD_CLOEXEC), "cannot keep output"); }

std::string read_head(int file, std::size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(std::max<ssize_t>(pread(file, bytes.data(), most, 0), 0));
  return bytes;
}

bool is_unlinked(int file) {
  struct stat status{};
  return fstat(file, &status) == 0 && status.st_nlink == 0;
}

}  // namespace os
