#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "jobspec/job.hpp"
#include "model/event.hpp"
#include "store/data_dir.hpp"

namespace cli {

// One stream of one task, over all its runs and files. Positions count as model::LogPosition's do.
// It holds no descriptor, so a command can read any number of them.
class Log {
 public:
  static constexpr std::size_t piece_size = 65'536;

  struct Piece {
    std::uint64_t start = 0;  // Later than was asked for, if rotation has taken some.
    std::string bytes;
    [[nodiscard]] std::uint64_t end() const { return start + bytes.size(); }
  };

  Log(std::string folder, const jobspec::Task& task, store::Stream stream);

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] store::Stream stream() const { return stream_; }
  // The path of each of its files, less the number at the end.
  [[nodiscard]] std::string path_stem() const;
  [[nodiscard]] std::uint64_t part_of(const model::LogPosition& position) const;

  // How much has been written. It is quick when `known` lies in the newest file.
  [[nodiscard]] std::uint64_t end(std::uint64_t known = 0) const;
  // Up to piece_size of what lies between the two.
  [[nodiscard]] Piece read(std::uint64_t from, std::uint64_t to) const;
  // Where the last `count` lines between the two begin.
  [[nodiscard]] std::uint64_t start_of_last_lines(std::uint64_t count, std::uint64_t from,
                                                  std::uint64_t to) const;
  // Where the oldest file that is left begins.
  [[nodiscard]] std::optional<std::uint64_t> oldest() const;

 private:
  [[nodiscard]] std::string path_at(std::uint64_t position) const;
  bool append_from_file(Piece& piece, std::uint64_t to) const;

  std::string folder_;
  std::string task_;
  store::Stream stream_;
  std::uint64_t file_size_;
  bool is_disabled_;
};

[[nodiscard]] std::string_view name_of(store::Stream stream);

// What to tell a reader whom rotation has overtaken.
[[nodiscard]] std::string describe_gap(store::Stream stream, std::uint64_t bytes);

// Whether the event tells why a task could not start.
[[nodiscard]] bool explains_failed_start(const model::Event& event);

}  // namespace cli
