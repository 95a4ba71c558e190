#include "cli/remote/task_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "cli/logs/log.hpp"
#include "cli/reports/text.hpp"
#include "jobspec/support/encoding.hpp"
#include "jobspec/support/text.hpp"

namespace cli::remote {
namespace {

constexpr std::uint64_t first_tail_size = 16'384;

long long file_number(std::string_view name) {
  return jobspec::parse_integer(name.substr(name.rfind('.') + 1)).value_or(0);
}

std::uint64_t total(const std::map<long long, std::uint64_t>& sizes) {
  std::uint64_t sum = 0;
  for (const auto& [number, size] : sizes) sum += size;
  return sum;
}

std::string bytes_of(const Json& frame) {
  if (auto bytes = jobspec::base64_decode(frame["Data"].text())) return std::move(*bytes);
  throw Failure(0, "a piece of a log is not in base64");
}

}  // namespace

void await_log_flush() { std::this_thread::sleep_for(std::chrono::milliseconds(150)); }

std::string describe_rotation(store::Stream stream) {
  return fmt::format("some of {} may be missing: log rotation has removed it", name_of(stream));
}

TaskLog::TaskLog(const Cluster& cluster, std::string alloc_id, std::string task,
                 store::Stream stream)
    : cluster_(cluster), alloc_id_(std::move(alloc_id)), task_(std::move(task)), stream_(stream) {}

void TaskLog::fetch(std::uint64_t offset, const std::function<bool(const Json&)>& on_frame) const {
  const Query query{{"task", task_},
                    {"type", std::string(name_of(stream_))},
                    {"origin", "start"},
                    {"offset", std::to_string(offset)}};
  cluster_.get_frames("client/fs/logs/" + http::escape(alloc_id_), query, [&](const Json& frame) {
    const bool is_heartbeat = frame["Data"].text().empty();
    return is_heartbeat || on_frame(frame);
  });
}

void TaskLog::read(const Reader& reader) {
  while (!resume(reader)) {
    if (!forget_removed_files()) return;
  }
}

// False if the last byte that was read is no longer where it was.
bool TaskLog::resume(const Reader& reader) {
  bool is_in_step = read_.empty();
  fetch(is_in_step ? 0 : total(read_) - 1, [&](const Json& frame) {
    const long long file = file_number(frame["File"].text());
    std::string bytes = bytes_of(frame);
    if (!is_in_step) {
      // A frame's offset lies somewhere past its first byte, and at most at its end.
      const auto [last_file, size] = *read_.rbegin();
      const auto offset = static_cast<std::uint64_t>(frame["Offset"].number());
      is_in_step = file == last_file && offset >= size && offset < size + bytes.size();
      if (!is_in_step) return false;
      bytes.erase(0, 1);
    }
    const long long next_file = read_.empty() ? 0 : read_.rbegin()->first + 1;
    if (file > next_file) reader.on_gap();
    read_[file] += bytes.size();
    if (!bytes.empty()) reader.on_bytes(bytes);
    return true;
  });
  return is_in_step;
}

bool TaskLog::forget_removed_files() {
  const std::size_t known = read_.size();
  fetch(0, [&](const Json& frame) {
    read_.erase(read_.begin(), read_.lower_bound(file_number(frame["File"].text())));
    return false;
  });
  return read_.size() < known;
}

TaskLog::Sizes TaskLog::measure() {
  const std::string stem = fmt::format("{}.{}.", task_, name_of(stream_));
  try {
    Sizes sizes;
    for (const Json& file :
         cluster_.get("client/fs/ls/" + http::escape(alloc_id_), {{"path", "alloc/logs"}})
             .items()) {
      const std::string name = file["Name"].text();
      if (name == stem + std::to_string(file_number(name))) {
        sizes[file_number(name)] = file["Size"].number();
      }
    }
    return sizes;
  } catch (const Failure& failure) {
    if (!failure.is_denial()) throw;
  }
  // A token may read logs and not list files. Then all must be read, to find the end.
  read({[](std::string_view) {}, [] {}});
  return read_;
}

std::string TaskLog::read_end(const Sizes& sizes, std::uint64_t count) {
  read_.clear();
  std::uint64_t to_skip = total(sizes) - std::min(total(sizes), count);
  for (const auto& [number, size] : sizes) {
    if (const std::uint64_t skipped = std::min(size, to_skip); skipped > 0) {
      read_[number] = skipped;
      to_skip -= skipped;
    }
  }
  std::string text;
  read({[&](std::string_view bytes) { text += bytes; }, [&] { text.clear(); }});
  return text;
}

std::string TaskLog::last_bytes(std::uint64_t count) {
  const std::string text = read_end(measure(), count);
  return text.substr(text.size() - std::min<std::uint64_t>(text.size(), count));
}

std::string TaskLog::last_lines(std::uint64_t count) {
  const Sizes sizes = measure();
  for (std::uint64_t size = first_tail_size;; size *= 8) {
    const std::string text = read_end(sizes, size);
    std::string lines = cli::last_lines(text, count);
    if (lines.size() < text.size() || size >= total(sizes)) return lines;
  }
}

}  // namespace cli::remote
