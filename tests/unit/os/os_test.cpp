#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "os/files.hpp"
#include "os/fork.hpp"
#include "os/lock.hpp"
#include "tests/unit/scratch_folder.hpp"

namespace os {
namespace {

TEST_CASE("Ctrl-Z takes effect only once a scoped lock is given up") {
  const ScratchFolder folder;
  const std::string path = folder.path + "/lock";
  const Fd onlooker = open_file(path, O_RDWR | O_CREAT);
  const int holder = fork_running([&] {
    setpgid(0, 0);  // The signal does nothing in a group that no shell could resume.
    std::signal(SIGTSTP, SIG_DFL);
    const Fd own_copy = open_file(path, O_RDWR);
    const ScopedLock held(own_copy.get());
    raise(SIGTSTP);
  });

  int status = 0;
  waitpid(holder, &status, WUNTRACED);
  REQUIRE(WIFSTOPPED(status));
  CHECK_FALSE(is_locked(onlooker.get()));
  kill(holder, SIGKILL);
  waitpid(holder, nullptr, 0);
}

TEST_CASE("a file that fails to be read is not taken to have ended") {
  // Nothing is mapped at its start, so the read gives EIO.
  CHECK_THROWS_WITH((void)read_file("/proc/self/mem"), doctest::Contains("Input/output error"));
}

TEST_CASE("a new folder has its mode whatever the umask, which stays as it was") {
  const ScratchFolder folder;
  const mode_t before = umask(077);
  make_folder(folder.path + "/a/b", 0775);
  CHECK(umask(before) == 077);
  for (const char* made : {"/a", "/a/b"}) {
    CHECK((file_info(folder.path + made).value_or(FileInfo{}).mode & 0777) == 0775);
  }
}

TEST_CASE("a tree's size is that of its files and links, and no link is followed") {
  const ScratchFolder folder;
  make_folder(folder.path + "/tree/deep");
  write_file(folder.path + "/outside", "not counted");
  write_file(folder.path + "/tree/one", "123");
  write_file(folder.path + "/tree/deep/two", "4567");
  make_symlink("..", folder.path + "/tree/up");

  CHECK(tree_size(folder.path + "/tree") == 3 + 4 + 2);
  CHECK(tree_size(folder.path + "/absent") == 0);
}

}  // namespace
}  // namespace os
