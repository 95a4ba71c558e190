#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdlib>
#include <mutex>
#include <numeric>

#include "../http/test_server.hpp"
#include "artifacts/artifacts.hpp"
#include "jobspec/support/digest.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/spawn.hpp"

namespace {

using jobspec::Strings;

// One member of a tar file, with a name that `tar` itself might refuse to store.
std::string member(const std::string& name, const std::string& data, char type = '0',
                   const std::string& target = "", unsigned mode = 0644) {
  std::string block(512, '\0');
  const auto put = [&](std::size_t at, const std::string& text) {
    text.copy(&block[at], text.size());
  };
  put(0, name);
  put(100, fmt::format("{:07o}", mode));
  put(124, fmt::format("{:011o}", data.size()));
  put(148, std::string(8, ' ') + type + target);
  put(257, std::string("ustar\0"
                       "00",
                       8));
  put(148, fmt::format("{:06o}", std::accumulate(block.begin(), block.end(), 0)) + '\0');
  return block + data + std::string((512 - (data.size() % 512)) % 512, '\0');
}

std::string symlink_member(const std::string& name, const std::string& target) {
  return member(name, "", '2', target);
}

// A server for the folder "www", an allocation's folder, and a folder "outside" beside them.
struct Site {
  Site() {
    REQUIRE(mkdtemp(root.data()) != nullptr);
    for (const char* name : {"www", "alloc/task/local", "outside"}) os::make_folder(path(name));
    context.alloc_folder = path("alloc");
  }
  ~Site() { os::remove_tree(root); }

  [[nodiscard]] std::string path(const std::string& name) const { return root + "/" + name; }
  [[nodiscard]] std::string local(const std::string& name = "") const {
    return path("alloc/task/local/" + name);
  }

  std::string answer(const std::string& request) {
    const std::scoped_lock lock(mutex);
    last_request = request;
    const std::string name = request.substr(4, request.find_first_of("? ", 4) - 4);
    if (name == "/moved") return TestServer::reply("", "302 Found\r\nLocation: /a.txt");
    const auto body = os::read_file_if_exists(path("www" + name));
    return body ? TestServer::reply(*body) : TestServer::reply("none", "404 Not Found");
  }

  std::string publish(const std::string& name, const std::string& bytes) {
    os::write_file(path("www/" + name), bytes);
    return server.url("/" + name);
  }

  void shell(const std::string& script) const {
    const int pid = os::spawn({.program = "/bin/sh",
                               .args = {"sh", "-ec", script},
                               .environment = context.environment,
                               .work_dir = root,
                               .fds = {-1, -1, 2}});
    REQUIRE(os::wait_for(pid).code == 0);
  }

  // "ok", or the kind of failure and its cause.
  std::string fetch(const jobspec::Artifact& artifact, const std::string& name = "") {
    const auto cause = [](std::string_view text) {
      return std::string(text.substr(text.find("\": ") + 3));
    };
    try {
      artifacts::fetch(artifact, local(name), context);
      return "ok";
    } catch (const artifacts::Permanent& error) {
      return "permanent: " + cause(error.what());
    } catch (const std::runtime_error& error) {
      return "retry: " + cause(error.what());
    }
  }

  void check_nothing_written() const {
    CHECK(os::list_folder(local()).empty());
    CHECK(os::list_folder(path("outside")).empty());
    CHECK(os::list_folder(path("alloc")) == Strings{"task"});
  }

  std::string root = "/tmp/runner-artifacts-XXXXXX";
  artifacts::Context context{.environment = {{"PATH", os::get_env("PATH").value_or("")}}};
  std::mutex mutex;
  std::string last_request;
  TestServer server{[this](const std::string& request) { return answer(request); }};
};

struct Repository : Site {
  Repository() {
    shell(
        R"(git init -q -b main repo; cd repo; git config user.name t; git config user.email t@t.test
             mkdir sub; echo 1 > version; echo s > sub/file; git add .; git commit -qm one; git tag v1
             echo 2 > version; git commit -qam two)");
  }
  std::string url = "git::file://" + path("repo");
};

}  // namespace

TEST_CASE_FIXTURE(Site, "a download keeps its name, or takes the destination's in file mode") {
  const std::string url = publish("a.txt", "hello");
  CHECK(fetch({.source = url}, "new/folder") == "ok");
  CHECK(fetch({.source = server.url("/moved"), .mode = "file"}, "b.txt") == "ok");
  CHECK(os::read_file(local("new/folder/a.txt")) == "hello");
  CHECK(os::read_file(local("b.txt")) == "hello");
  CHECK(fetch({.source = url, .mode = "file"}).ends_with("that is a folder"));
}

TEST_CASE_FIXTURE(Site, "headers and unknown options reach the server") {
  CHECK(fetch({.source = publish("a", ""), .options = {{"v", "1"}}, .headers = {{"X-Key", "k"}}}) ==
        "ok");
  const std::scoped_lock lock(mutex);
  CHECK(last_request.starts_with("GET /a?v=1 "));
  CHECK(last_request.find("X-Key: k\r\n") != std::string::npos);
}

TEST_CASE_FIXTURE(Site, "a bad status may pass, leaves nothing, and shows no credentials") {
  const std::string message =
      fmt::format("artifact \"{}\": bad response code: 404", server.url("/absent"));
  CHECK_THROWS_WITH(
      artifacts::fetch({.source = server.url("/absent?token=t", "u:p@")}, local(), context),
      message.c_str());
  CHECK(fetch({.source = server.url("/absent")}) == "retry: bad response code: 404");
  check_nothing_written();
}

TEST_CASE_FIXTURE(Site, "a checksum must match") {
  const std::string url = publish("a", "hello");
  const std::string right = jobspec::hex_digest(jobspec::HashAlgorithm::sha256, "hello");
  const std::string wrong = jobspec::hex_digest(jobspec::HashAlgorithm::md5, "other");
  const auto with = [&](const std::string& sum) {
    return fetch({.source = url, .options = {{"checksum", sum}}});
  };

  CHECK(with("md5:" + wrong).starts_with("retry: checksums did not match"));
  CHECK(with("file:" + publish("bad", wrong + "  a\n")).starts_with("retry: checksums did not"));
  CHECK(with("file:" + publish("short", right + "  b\n")).ends_with("has no \"a\""));
  check_nothing_written();
  CHECK(with("sha256:" + right) == "ok");
  CHECK(with(right) == "ok");
  CHECK(with("file:" + publish("gnu", wrong + "  b\n" + right + " *./a\n")) == "ok");
  CHECK(with("file:" + publish("bsd", "SHA256 (a) = " + right + "\n")) == "ok");
}

TEST_CASE_FIXTURE(Site, "an archive is merged into its destination, with modes and links") {
  os::make_folder(local("bin"));
  os::write_file(local("bin/old"), "old");
  publish("a.tar", member("./bin/run", "x", '0', "", 04755) + symlink_member("run", "bin/run") +
                       member("same", "", '1', "bin/run") + member("empty", "", '5', "", 0555));
  shell("gzip www/a.tar");

  CHECK(fetch({.source = server.url("/a.tar.gz")}) == "ok");
  CHECK(fetch({.source = server.url("/a.tar.gz")}) == "ok");
  CHECK(os::list_folder(local()) == Strings{"bin", "empty", "run", "same"});
  CHECK(os::list_folder(local("bin")) == Strings{"old", "run"});
  CHECK(os::read_file(local("run")) + os::read_file(local("same")) == "xx");
  CHECK((os::file_info(local("bin/run")).value_or(os::FileInfo{}).mode & 07777) == 0755);
}

TEST_CASE_FIXTURE(Site, "a sparse file keeps its holes, also at its end") {
  shell(R"(truncate -s 1M hole; yes | head -c 65536 > tail; truncate -s 1M tail
           printf end | dd of=head bs=1 seek=100000 status=none
           tar --sparse -cf www/a.tar hole tail head)");
  CHECK(fetch({.source = server.url("/a.tar")}) == "ok");
  for (const char* name : {"hole", "tail", "head"}) {
    CAPTURE(name);
    CHECK((os::read_file(local(name)) == os::read_file(path(name))));
  }
  context.limits.bytes = 500'000;
  CHECK(fetch({.source = server.url("/a.tar")}).starts_with("permanent: the archive unpacks"));
}

TEST_CASE_FIXTURE(Site, "a file that is in an archive twice is unpacked") {
  shell("mkdir d; printf x > d/a; tar -cf www/a.tar d d/a");
  CHECK(fetch({.source = server.url("/a.tar")}) == "ok");
  CHECK(os::read_file(local("d/a")) == "x");
}

TEST_CASE_FIXTURE(Site, "part of an archive can be chosen") {
  const std::string url = publish("a.tar", member("app-1/a", "A") + member("app-1/sub/b", "B"));
  CHECK(fetch({.source = url + "//nope"}) == "permanent: it has no \"nope\"");
  CHECK(fetch({.source = url, .mode = "file"}, "x").ends_with("there are 2"));
  CHECK(fetch({.source = url + "//*"}) == "ok");
  CHECK(fetch({.source = url + "//app-1/sub", .mode = "file"}, "c") == "ok");
  CHECK(fetch({.source = url + "?archive=false"}) == "ok");
  CHECK(os::list_folder(local()) == Strings{"a", "a.tar", "c", "sub"});
  CHECK(os::read_file(local("c")) == "B");
}

TEST_CASE_FIXTURE(Site, "a compressed file is unpacked") {
  shell("printf hello | gzip > www/tool.gz");
  CHECK(fetch({.source = server.url("/tool.gz")}) == "ok");
  CHECK(fetch({.source = server.url("/tool.gz"), .mode = "file"}, "other") == "ok");
  CHECK(os::read_file(local("tool")) + os::read_file(local("other")) == "hellohello");
}

TEST_CASE_FIXTURE(Site, "a damaged archive leaves nothing") {
  const std::string whole = member("a", "A") + member("b", std::string(2000, 'b'));
  for (const std::string& url : {publish("a.tar", whole.substr(0, 2000)),
                                 publish("a.zip", "<html>"), publish("a.gz", "<html>")}) {
    CHECK(fetch({.source = url}).starts_with("retry: cannot unpack it"));
  }
  check_nothing_written();
}

TEST_CASE_FIXTURE(Site, "an archive cannot reach outside its destination") {
  os::write_file(path("private"), "kept");
  const Strings archives{
      member("../../../outside/a", "x"),
      symlink_member("l", path("outside")) + member("l/a", "x"),
      symlink_member("l", path("outside")),
      symlink_member("l", "../../../outside"),
      symlink_member("here", ".") + symlink_member("l", "here/.."),
      member("l", "", '1', "../../../private"),
      member("pipe", "", '6'),
  };
  for (const std::string& archive : archives) {
    CHECK(fetch({.source = publish("a.tar", archive)}).starts_with("permanent: "));
    check_nothing_written();
  }
  const std::string overwrites = symlink_member("l", path("private")) + member("l", "x");
  CHECK(fetch({.source = publish("a.tar", overwrites + member(path("outside/a"), "x"))}) == "ok");
  CHECK(os::read_file(path("private")) == "kept");
  CHECK(os::list_folder(path("outside")).empty());
}

TEST_CASE_FIXTURE(Site, "links already in the destination are not followed out of the allocation") {
  os::make_symlink(path("outside"), local("out"));
  os::make_symlink(path("outside/new"), local("dangling"));
  os::make_symlink(path("outside/a"), local("a"));
  const std::string url = publish("a", "x");
  CHECK(fetch({.source = url}, "out/sub").ends_with("outside the allocation's folder"));
  CHECK(fetch({.source = url}, "../../../outside").ends_with("outside the allocation's folder"));
  CHECK(fetch({.source = url}, "dangling").starts_with("permanent: "));
  CHECK(fetch({.source = publish("a.tar", member("out/a", "x"))}).starts_with("permanent: "));
  CHECK(fetch({.source = url}) == "ok");
  CHECK(os::list_folder(path("outside")).empty());
}

TEST_CASE_FIXTURE(Site, "size, growth and the count of entries are bounded") {
  context.limits = {.bytes = 100'000, .entries = 2, .free_bytes = 1000, .growth = 10};
  publish("zeros.tar", member("a", std::string(50'000, '\0')));
  shell("gzip www/zeros.tar");
  const std::string three = member("a", "") + member("b", "") + member("c", "");

  CHECK(
      fetch({.source = server.url("/zeros.tar.gz")}).starts_with("permanent: the archive unpacks"));
  CHECK(fetch({.source = publish("a.tar", three)}) == "permanent: the archive has over 2 entries");
  CHECK(fetch({.source = publish("big", std::string(100'001, 'a'))})
            .starts_with("permanent: it is over"));
  check_nothing_written();
}

TEST_CASE_FIXTURE(Site, "progress is told no more often than asked") {
  Strings told;
  context.progress = [&](const std::string& news) { told.push_back(news); };
  const std::string url = publish("big", std::string(2 << 20, 'a'));
  context.progress_interval = std::chrono::hours(1);
  CHECK(fetch({.source = url}) == "ok");
  CHECK(told.empty());

  context.progress_interval = {};
  CHECK(fetch({.source = url}) == "ok");
  REQUIRE(!told.empty());
  CHECK(told.back() == "Downloaded 2 MiB of 2 MiB");
}

TEST_CASE_FIXTURE(Repository, "git gives a ref, a shallow history, a subfolder or one file") {
  context.environment["GIT_DIR"] = path("outside");
  CHECK(fetch({.source = url}, "head") == "ok");
  CHECK(fetch({.source = url + "?ref=v1"}, "tag") == "ok");
  CHECK(fetch({.source = url, .options = {{"ref", "main"}, {"depth", "1"}}}, "shallow") == "ok");
  CHECK(fetch({.source = url + "//sub"}, "part") == "ok");
  CHECK(fetch({.source = url + "/version", .mode = "file"}, "one") == "ok");

  CHECK(os::read_file(local("head/version")) == "2\n");
  CHECK(os::read_file(local("tag/version")) == "1\n");
  CHECK(os::exists(local("shallow/.git/shallow")));
  CHECK(os::list_folder(local("part")) == Strings{"file"});
  CHECK(os::read_file(local("one")) == "2\n");
  CHECK(os::list_folder(path("outside")).empty());
}

TEST_CASE_FIXTURE(Repository, "git's own complaint is passed on") {
  CHECK(fetch({.source = url + "?ref=nope"}) ==
        "retry: git checkout: fatal: invalid reference: nope");
  context.environment["PATH"] = path("outside");
  CHECK(fetch({.source = url}) == "permanent: git is not installed, or is not on the PATH");
  check_nothing_written();
}
