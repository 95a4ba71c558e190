#include "cli/logs/log.hpp"

#include <doctest/doctest.h>

#include <cstdlib>

#include "os/environment.hpp"
#include "os/files.hpp"

namespace {

constexpr std::uint64_t mib = 1 << 20;

// A log whose files hold 1 MiB each.
class LogFolder {
 public:
  LogFolder() { REQUIRE(mkdtemp(path_.data()) != nullptr); }
  LogFolder(const LogFolder&) = delete;
  LogFolder& operator=(const LogFolder&) = delete;
  ~LogFolder() { os::remove_tree(path_); }

  void put(std::uint64_t index, std::string_view bytes) const {
    os::write_file(store::log_file(path_, "t", store::Stream::out, index), bytes);
  }
  [[nodiscard]] cli::Log log() const {
    return {path_, {.name = "t", .logs = {.max_file_size_mb = 1}}, store::Stream::out};
  }

 private:
  std::string path_ = os::get_env("TMPDIR").value_or("/tmp") + "/runner-log-XXXXXX";
};

std::string full_file(std::string_view ending) {
  return std::string(mib - ending.size(), '.').append(ending);
}

}  // namespace

TEST_CASE_FIXTURE(LogFolder, "a log ends in its newest file, from wherever the search begins") {
  CHECK(log().end() == 0);
  put(3, full_file(""));
  CHECK(log().end() == 4 * mib);
  CHECK(log().end(4 * mib) == 4 * mib);
  put(4, "abc");
  for (const std::uint64_t known : {0 * mib, 3 * mib + 1, 4 * mib}) {
    CHECK(log().end(known) == 4 * mib + 3);
  }
}

TEST_CASE_FIXTURE(LogFolder, "a read goes on into the next file, and stops where it is told") {
  put(0, full_file("ab"));
  put(1, "cdef");
  const cli::Log::Piece piece = log().read(mib - 2, mib + 2);
  CHECK(piece.start == mib - 2);
  CHECK(piece.bytes == "abcd");
  CHECK(log().read(0, mib).bytes.size() == cli::Log::piece_size);
}

TEST_CASE_FIXTURE(LogFolder, "a read of what is gone begins at what is left") {
  CHECK(log().read(5, 9).start == 9);
  put(2, "kept");
  CHECK(log().read(5, 2 * mib + 4).start == 2 * mib);
  CHECK(log().read(5, 2 * mib + 4).bytes == "kept");
  CHECK(log().read(5, mib).start == mib);
}

TEST_CASE_FIXTURE(LogFolder, "the last lines are found across files, with or without a line end") {
  put(1, full_file("\none\ntw"));
  put(2, "o\nthree\n");
  const std::uint64_t end = log().end();
  CHECK(log().read(log().start_of_last_lines(2, 0, end), end).bytes == "two\nthree\n");
  CHECK(log().read(log().start_of_last_lines(1, 0, end - 1), end - 1).bytes == "three");
  CHECK(log().start_of_last_lines(0, 0, end) == end);
  CHECK(log().start_of_last_lines(99, 0, end) == mib);
}
