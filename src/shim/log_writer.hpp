#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "jobspec/job.hpp"
#include "os/fd.hpp"
#include "store/data_dir.hpp"

namespace shim {

// One stream's log files. It carries on where the task's last run left off, and never throws once
// it is open: what the disk will not take is counted and dropped, so the task is never held up.
class LogWriter {
 public:
  LogWriter(std::string folder, std::string task, store::Stream stream, const jobspec::Logs& limits,
            bool is_first_run);

  void write(std::string_view bytes);
  // Takes what is waiting in a pipe, and gives its size. If that is 0, try a read and write().
  std::size_t take_from(int pipe);

  // As model::LogPosition counts.
  [[nodiscard]] std::uint64_t position() const { return index_ * file_size_ + used_; }
  // What has been dropped since the last call.
  std::uint64_t take_dropped();
  [[nodiscard]] const std::string& why_dropped() const { return why_dropped_; }

 private:
  void open(std::uint64_t index);
  bool make_room();
  bool make_siding();

  std::string folder_;
  std::string task_;
  store::Stream stream_;
  std::uint64_t file_size_;
  std::uint64_t files_kept_;
  bool is_disabled_;
  os::Fd file_;
  os::Pipe siding_;  // Empty between calls.
  std::uint64_t index_ = 0;
  std::uint64_t used_ = 0;
  std::uint64_t dropped_ = 0;
  std::string why_dropped_;
};

}  // namespace shim
