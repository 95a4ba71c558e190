#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/environment.hpp"

// Starting and reaping children.
namespace os {

inline constexpr const char* own_executable = "/proc/self/exe";

struct User {
  unsigned uid = 0;
  unsigned gid = 0;
  std::vector<unsigned> groups;
  std::string name;
  std::string home;
};
// By name or number. Throws if there is none.
[[nodiscard]] User find_user(const std::string& name);
[[nodiscard]] unsigned current_uid();

// The child starts with default signal handlers, an empty mask, and only the descriptors given.
struct Spawn {
  std::string program;            // A path: PATH is not searched.
  std::vector<std::string> args;  // With the name that the program sees as the first.
  Environment environment;
  std::string work_dir;  // Empty: this process's.
  std::vector<int> fds;  // These become 0, 1, 2 and so on. -1 stands for /dev/null.
  bool new_session = false;
  bool takes_terminal = false;  // Descriptor 1 becomes the new session's terminal.
  bool dies_with_parent = false;
  std::optional<User> user;
};

// Gives the pid once the program runs. Throws if it cannot be started.
[[nodiscard]] int spawn(const Spawn& child);

// Starts a process that is no descendant of this one, even if this one is a subreaper.
void spawn_detached(const Spawn& child);

// Becomes the program, keeping this pid and its children.
[[noreturn]] void replace_process(const Spawn& program);

// The first executable file called `name` in the folders of a PATH value.
[[nodiscard]] std::optional<std::string> find_in_path(const std::string& name,
                                                      const std::string& path);

struct ChildExit {
  int pid = 0;
  int code = 0;  // 128 + N after signal N.
  int signal = 0;
};
ChildExit wait_for(int pid);
// Any child that has ended, without waiting.
std::optional<ChildExit> reap_any();

}  // namespace os
