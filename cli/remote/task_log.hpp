#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "cli/remote/cluster.hpp"
#include "store/data_dir.hpp"

namespace cli::remote {

// One stream of one task, read bit by bit with no byte twice.
//
// Nomad counts an offset from the start of the oldest file that is left, so rotation moves what an
// offset means. Each read therefore begins a byte early, and checks where that byte came from.
class TaskLog {
 public:
  struct Reader {
    std::function<void(std::string_view)> on_bytes;
    std::function<void()> on_gap;  // Rotation has removed some that were not read yet.
  };

  TaskLog(const Cluster& cluster, std::string alloc_id, std::string task, store::Stream stream);

  [[nodiscard]] store::Stream stream() const { return stream_; }
  // All that has been written since the last read.
  void read(const Reader& reader);
  // These two begin a log that has not been read. Later reads go on from its end.
  [[nodiscard]] std::string last_bytes(std::uint64_t count);
  [[nodiscard]] std::string last_lines(std::uint64_t count);

 private:
  using Sizes = std::map<long long, std::uint64_t>;  // By the number in the file's name.

  void fetch(std::uint64_t offset, const std::function<bool(const Json&)>& on_frame) const;
  bool resume(const Reader& reader);
  bool forget_removed_files();
  Sizes measure();
  std::string read_end(const Sizes& sizes, std::uint64_t count);

  const Cluster& cluster_;
  std::string alloc_id_;
  std::string task_;
  store::Stream stream_;
  Sizes read_;  // How much of each file has been read, or passed over.
};

// Nomad writes a task's output to its files a little after the task has.
void await_log_flush();

[[nodiscard]] std::string describe_rotation(store::Stream stream);

}  // namespace cli::remote
