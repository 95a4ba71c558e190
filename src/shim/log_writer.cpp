#include "shim/log_writer.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "os/files.hpp"
#include "os/pipes.hpp"

namespace shim {

LogWriter::LogWriter(std::string folder, std::string task, store::Stream stream,
                     const jobspec::Logs& limits, bool is_first_run)
    : folder_(std::move(folder)),
      task_(std::move(task)),
      stream_(stream),
      file_size_(static_cast<std::uint64_t>(std::max(limits.max_file_size_mb, 1)) << 20),
      files_kept_(std::max(limits.max_files, 1)),
      is_disabled_(limits.disabled) {
  if (is_disabled_) return;
  // Listing the folder costs as much as the group has tasks, so it is the last resort.
  const auto first =
      is_first_run ? std::nullopt : os::file_info(log_file(folder_, task_, stream_, 0));
  const bool may_have_rotated = !is_first_run && (!first || first->size >= file_size_);
  const auto found = may_have_rotated ? find_log_files(folder_, task_, stream_) : std::nullopt;
  open(found ? found->newest : 0);
  for (std::uint64_t old = found ? found->oldest : 0; old + files_kept_ <= index_; ++old) {
    os::remove_file(log_file(folder_, task_, stream_, old));
  }
}

void LogWriter::open(std::uint64_t index) {
  file_ = os::open_file(log_file(folder_, task_, stream_, index), O_WRONLY | O_CREAT | O_NOFOLLOW,
                        0644);
  index_ = index;
  used_ = os::seek_end(file_.get());
}

bool LogWriter::make_room() {
  if (used_ < file_size_) return true;
  try {
    open(index_ + 1);
  } catch (const std::system_error& error) {
    why_dropped_ = error.code().message();
    return false;
  }
  if (index_ >= files_kept_)
    os::remove_file(log_file(folder_, task_, stream_, index_ - files_kept_));
  return used_ < file_size_;
}

void LogWriter::write(std::string_view bytes) {
  if (is_disabled_) return;
  while (!bytes.empty() && make_room()) {
    const std::string_view part = bytes.substr(0, file_size_ - used_);
    const std::size_t written = os::write_some(file_.get(), part);
    used_ += written;
    bytes.remove_prefix(written);
    if (written == part.size()) continue;
    why_dropped_ = std::generic_category().message(errno);
    break;
  }
  dropped_ += bytes.size();
}

bool LogWriter::make_siding() {
  if (siding_.reader) return true;
  try {
    siding_ = os::make_pipe();
  } catch (const std::system_error&) {
    return false;
  }
  os::widen_pipe(siding_.reader.get());
  return true;
}

// A pipe is locked while its bytes are copied to a file, and the task could not write meanwhile.
// So they first move, with no copy, to a pipe that is this writer's alone.
std::size_t LogWriter::take_from(int pipe) {
  // The next file is begun only for bytes that have been read, so it never stands empty.
  if (is_disabled_ || used_ >= file_size_ || !make_siding()) return 0;
  const std::size_t taken = os::move_from_pipe(pipe, siding_.writer.get(), file_size_ - used_);
  const std::size_t stored = os::move_from_pipe(siding_.reader.get(), file_.get(), taken);
  used_ += stored;
  if (stored < taken) {
    std::string rest(taken - stored, '\0');
    rest.resize(os::read_some(siding_.reader.get(), rest).value_or(0));
    write(rest);
  }
  return taken;
}

std::uint64_t LogWriter::take_dropped() { return std::exchange(dropped_, 0); }

}  // namespace shim
