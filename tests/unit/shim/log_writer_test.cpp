#include "shim/log_writer.hpp"

#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>

#include "os/self.hpp"
#include "tests/unit/scratch_folder.hpp"

namespace shim {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t file_size = std::size_t{1} << 20;

class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    os::ignore_signals({SIGXFSZ});
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

struct LogFolder {
  LogFolder() {
    limits.max_files = 2;
    limits.max_file_size_mb = 1;
  }

  [[nodiscard]] LogWriter first_run() const {
    return {folder.path, "t", store::Stream::out, limits, true};
  }
  [[nodiscard]] LogWriter later_run() const {
    return {folder.path, "t", store::Stream::out, limits, false};
  }
  [[nodiscard]] std::string file(int index) const {
    return store::log_file(folder.path, "t", store::Stream::out, index);
  }
  [[nodiscard]] Names names() const { return os::list_folder(folder.path); }

  ScratchFolder folder;
  jobspec::Logs limits;
};

TEST_CASE_FIXTURE(LogFolder, "the next file is begun by its first byte, and the oldest goes") {
  LogWriter log = first_run();
  log.write(std::string(2 * file_size, 'x'));
  CHECK(names() == Names{"t.stdout.0", "t.stdout.1"});

  log.write("tail");
  CHECK(names() == Names{"t.stdout.1", "t.stdout.2"});
  CHECK(os::read_file(file(2)) == "tail");
  CHECK(log.position() == 2 * file_size + 4);
  CHECK(log.take_dropped() == 0);
}

TEST_CASE_FIXTURE(LogFolder, "a later run carries on where the last left off") {
  for (const int full_files : {0, 1, 3}) {
    for (const std::string& name : names()) os::remove_file(folder.path + "/" + name);
    first_run().write(std::string(full_files * file_size, 'x') + "one ");
    later_run().write("two");
    CHECK(os::read_file(file(full_files)) == "one two");
  }
}

TEST_CASE_FIXTURE(LogFolder, "what is taken from a pipe stops at the end of the file") {
  LogWriter log = first_run();
  log.write(std::string(file_size - 2, 'x'));
  const os::Pipe pipe = os::make_pipe();
  REQUIRE(os::write_all(pipe.writer.get(), "abcd"));

  CHECK(log.take_from(pipe.reader.get()) == 2);
  CHECK(log.take_from(pipe.reader.get()) == 0);
  CHECK(log.position() == file_size);
  CHECK(os::read_file(file(0)).ends_with("xab"));
}

TEST_CASE_FIXTURE(LogFolder, "what is taken from a pipe and finds no room is counted as dropped") {
  LogWriter log = first_run();
  const os::Pipe pipe = os::make_pipe();
  REQUIRE(os::write_all(pipe.writer.get(), "keptlost"));
  {
    const FileSizeLimit limit(4);
    (void)log.take_from(pipe.reader.get());
  }
  CHECK(log.take_dropped() == 4);
  CHECK(log.why_dropped() == "File too large");

  REQUIRE(os::write_all(pipe.writer.get(), " next"));
  CHECK(log.take_from(pipe.reader.get()) == 5);
  CHECK(os::read_file(file(0)) == "kept next");
}

TEST_CASE_FIXTURE(LogFolder, "bytes that cannot be kept are counted, and the log recovers") {
  LogWriter log = first_run();
  os::make_folder(file(1));
  log.write(std::string(file_size + 5, 'x'));
  CHECK(log.take_dropped() == 5);
  CHECK(log.why_dropped() == "Is a directory");

  os::remove_tree(file(1));
  log.write("back");
  CHECK(log.take_dropped() == 0);
  CHECK(os::read_file(file(1)) == "back");
}

TEST_CASE_FIXTURE(LogFolder, "a disabled log makes no file and drops nothing") {
  limits.disabled = true;
  LogWriter log = first_run();
  log.write("unwanted");
  CHECK(names().empty());
  CHECK(log.take_dropped() == 0);
}

}  // namespace
}  // namespace shim
