#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "model/job_state.hpp"

// What a command can ask of a job.
namespace model::request {

// `job run`, and with a stored version `job start`, `job revert` and `job scale`.
struct Submit {
  static constexpr std::string_view tag = "submit";
  std::string job;  // As jobspec::to_stored writes it.
  RunOptions options;
  // A live job keeps its options and environment; one that has ended takes those given here.
  bool keeps_options = false;
  jobspec::StringMap environment;
  std::string payload;
  std::string owner;  // An os::ProcessId, or empty.
  bool in_place = false;
  bool is_renamed = false;            // -name: it may replace a live job from another folder.
  bool only_if_new = false;           // A job of this id, live or not, is left alone.
  std::optional<int> expected_index;  // -check-index: the current version + 1, or 0 for no job.
};

struct Stop {
  static constexpr std::string_view tag = "stop";
  std::string reason;
  bool purge = false;
  bool no_shutdown_delay = false;
  bool force = false;  // -force or a second Ctrl-C: kill everything now, poststop included.
};

// Changes nothing, but like every request starts a supervisor, which resumes after a reboot.
// With an owner it is `job attach`.
struct Attach {
  static constexpr std::string_view tag = "attach";
  std::string owner;
};

// The owner has hung up or lost its parent, though its process may linger.
struct Disown {
  static constexpr std::string_view tag = "disown";
  std::string owner;
};

struct Restart {
  static constexpr std::string_view tag = "restart";
  std::string alloc_id;    // Empty: every live allocation...
  std::string group;       // ...or those of this group.
  jobspec::Strings tasks;  // Empty: those that are running.
  bool all_tasks = false;
  bool reruns_finished = false;  // `job restart`, unlike `alloc restart`.
  bool no_shutdown_delay = false;
};

struct Signal {
  static constexpr std::string_view tag = "signal";
  std::string alloc_id;
  std::string task;  // Empty: all that are running.
  int signal = 0;
};

struct StopAlloc {
  static constexpr std::string_view tag = "stop_alloc";
  std::string alloc_id;
  bool no_shutdown_delay = false;
};

struct Promote {
  static constexpr std::string_view tag = "promote";
  jobspec::Strings groups;  // Empty: all.
};

// A variable or a service has changed, so templates may have too.
struct Refresh {
  static constexpr std::string_view tag = "refresh";
};

using Any =
    std::variant<Submit, Stop, Attach, Disown, Restart, Signal, StopAlloc, Promote, Refresh>;

}  // namespace model::request
