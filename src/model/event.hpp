#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/time.hpp"

namespace model {

enum class EventType {
  received,
  task_setup,
  downloading_artifacts,
  artifact_download_failed,
  template_notice,
  driver,
  started,
  ready,
  not_ready,
  timed_out,
  terminated,
  restarting,
  not_restarting,
  restart_signaled,
  signaling,
  killing,
  waiting_for_shutdown_delay,
  skipping_shutdown_delay,
  killed,
  sibling_failed,
  leader_dead,
  main_dead,
  setup_failure,
  driver_failure,
  hook_failed,
  alloc_unhealthy,
  logs_dropped,
  disconnected,
  reconnected,
};

// As Nomad prints them: "Task Setup".
[[nodiscard]] std::span<const std::string_view> names_of(EventType);

template <class Enum>
[[nodiscard]] std::string_view name_of(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

// How many bytes a task has logged in all, over restarts and rotations. Each log file but the
// newest holds exactly max_file_size, so byte N lies in file N / max_file_size.
struct LogPosition {
  std::uint64_t out = 0;
  std::uint64_t err = 0;
  bool operator==(const LogPosition&) const = default;
};

struct Exit {
  int code = 0;  // 128 + N after signal N; -1 if the run was lost.
  int signal = 0;
  std::string message;
  bool oom_killed = false;
  bool operator==(const Exit&) const = default;
};

struct Event {
  std::string alloc_id;
  std::string task;
  EventType type = EventType::received;
  Wall time;
  std::string message;
  bool fails_task = false;
  std::optional<Exit> exit;         // With Terminated.
  std::optional<LogPosition> logs;  // With Started and Terminated: where the run's output lies.
};

}  // namespace model
