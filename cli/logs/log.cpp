#include "cli/logs/log.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "os/files.hpp"

namespace cli {

Log::Log(std::string folder, const jobspec::Task& task, store::Stream stream)
    : folder_(std::move(folder)),
      task_(task.name),
      stream_(stream),
      file_size_(static_cast<std::uint64_t>(std::max(task.logs.max_file_size_mb, 1)) << 20),
      is_disabled_(task.logs.disabled) {}

std::string Log::path_at(std::uint64_t position) const {
  return store::log_file(folder_, task_, stream_, position / file_size_);
}

std::string Log::path_stem() const {
  std::string path = path_at(0);
  path.pop_back();
  return path;
}

std::uint64_t Log::part_of(const model::LogPosition& position) const {
  return stream_ == store::Stream::out ? position.out : position.err;
}

std::optional<std::uint64_t> Log::oldest() const {
  const auto files = store::find_log_files(folder_, task_, stream_);
  return files ? std::optional(files->oldest * file_size_) : std::nullopt;
}

std::uint64_t Log::end(std::uint64_t known) const {
  if (is_disabled_) return known;
  std::uint64_t start = known - known % file_size_;
  std::optional<os::FileInfo> file = os::file_info(path_at(start));
  while (!file || file->size >= file_size_) {
    if (file) known = start + file_size_;
    const auto files = store::find_log_files(folder_, task_, stream_);
    if (!files || files->newest * file_size_ <= start) return known;
    start = files->newest * file_size_;
    file = os::file_info(path_at(start));
  }
  return std::max(known, start + file->size);
}

// False if the file is not there, or has nothing more.
bool Log::append_from_file(Piece& piece, std::uint64_t to) const {
  const os::Fd file = os::open_if_exists(path_at(piece.end()), O_RDONLY | O_NONBLOCK);
  if (!file) return false;
  const std::size_t had = piece.bytes.size();
  const std::uint64_t offset = piece.end() % file_size_;
  const std::size_t wanted = std::min({to - piece.end(), piece_size - had, file_size_ - offset});
  piece.bytes.resize(had + wanted);
  const ssize_t count = pread(file.get(), &piece.bytes[had], wanted, static_cast<off_t>(offset));
  piece.bytes.resize(had + std::max<ssize_t>(count, 0));
  return count > 0;
}

Log::Piece Log::read(std::uint64_t from, std::uint64_t to) const {
  Piece piece{.start = from};
  while (piece.end() < to && piece.bytes.size() < piece_size) {
    if (append_from_file(piece, to)) continue;
    if (!piece.bytes.empty()) break;
    const std::uint64_t next_file = piece.start - piece.start % file_size_ + file_size_;
    piece.start = std::min(std::max(oldest().value_or(to), next_file), to);
  }
  return piece;
}

std::uint64_t Log::start_of_last_lines(std::uint64_t count, std::uint64_t from,
                                       std::uint64_t to) const {
  if (count == 0 || to <= from) return to;
  // The last byte ends the last line, whether or not it is a line end.
  for (std::uint64_t searched = to - 1; searched > from;) {
    const std::uint64_t start = searched - std::min<std::uint64_t>(searched - from, piece_size);
    const Piece piece = read(start, searched);
    for (std::size_t i = piece.bytes.size(); i > 0; --i) {
      if (piece.bytes[i - 1] == '\n' && --count == 0) return piece.start + i;
    }
    if (piece.start > start) return piece.start;
    searched = start;
  }
  return from;
}

std::string_view name_of(store::Stream stream) {
  return stream == store::Stream::out ? "stdout" : "stderr";
}

std::string describe_gap(store::Stream stream, std::uint64_t bytes) {
  return fmt::format("missed {} bytes of {}: log rotation has removed them", bytes,
                     name_of(stream));
}

bool explains_failed_start(const model::Event& event) {
  using enum model::EventType;
  return event.type == driver_failure || event.type == setup_failure ||
         event.type == artifact_download_failed;
}

}  // namespace cli
