#include "shim/output.hpp"

#include <array>
#include <utility>

#include "os/pipes.hpp"

namespace shim {

Output::Output(const Order& order, store::Stream stream)
    : log_(store::DataDir(order.data_dir).logs_folder(order.launch.sandbox.alloc_id),
           order.launch.task, stream, order.logs, order.is_first_run),
      matcher_(order.ready_log.empty() ? nullptr : std::make_unique<LineMatcher>(order.ready_log)) {
}

void Output::connect(os::Fd source) {
  source_ = std::move(source);
  if (source_) os::set_nonblocking(source_.get());
}

// Reading and writing is faster for lines, and splicing for bulk.
bool Output::pump() {
  if (!source_) return false;
  constexpr std::size_t bulk = std::size_t{16} << 10;
  if (const std::size_t taken = is_torrent_ && !matcher_ ? log_.take_from(source_.get()) : 0) {
    is_torrent_ = taken >= bulk;
    return true;
  }

  std::array<char, bulk> buffer;
  const std::optional<std::size_t> count = os::read_some(source_.get(), buffer);
  if (!count) return false;
  if (*count == 0) {
    source_.close();
    return false;
  }
  const std::string_view bytes(buffer.data(), *count);
  log_.write(bytes);
  if (matcher_ && !has_matched_) has_matched_ = matcher_->feed(bytes);
  is_torrent_ = *count == bulk;
  if (is_torrent_ && !std::exchange(is_widened_, true)) os::widen_pipe(source_.get());
  return true;
}

void Output::drain() {
  // A writer that could not be killed must not hold the exit back for ever.
  constexpr int most_reads = 4096;
  for (int reads = 0; reads < most_reads && pump(); ++reads) {
  }
  source_.close();
}

}  // namespace shim
