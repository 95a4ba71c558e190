#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/alloc.hpp"

namespace model {

// One run of one task. What is said about a run that is no longer the task's is ignored.
struct RunRef {
  std::string alloc_id;
  std::string task;
  std::string run_id;
  bool operator==(const RunRef&) const = default;
};

// What a run's shim and workers report.
namespace report {

// Only adds an event.
struct Notice {
  static constexpr std::string_view tag = "notice";
  EventType type = EventType::driver;
  std::string message;
};

struct Waiting {
  static constexpr std::string_view tag = "waiting";
  std::string what;
};

struct StartFailed {
  static constexpr std::string_view tag = "start_failed";
  enum class Step { artifacts, driver };
  Step step = Step::driver;
  std::string reason;
  bool is_permanent = false;
};

// It was stopped before anything ran.
struct Abandoned {
  static constexpr std::string_view tag = "abandoned";
};

struct Started {
  static constexpr std::string_view tag = "started";
  RunHandle handle;
  Wall time;
};

struct Ready {
  static constexpr std::string_view tag = "ready";
};

struct Exited {
  static constexpr std::string_view tag = "exited";
  Exit exit;
  std::optional<LogPosition> logs;
  Wall time;
  bool was_prompted = false;  // It was still alive when runner's signal reached it.
};

// What the templates that were rendered anew ask for.
struct TemplatesChanged {
  static constexpr std::string_view tag = "templates_changed";
  bool restarts = false;
  std::vector<int> signals;
};

struct TemplateFailed {
  static constexpr std::string_view tag = "template_failed";
  std::string reason;
};

using Any = std::variant<Notice, Waiting, StartFailed, Abandoned, Started, Ready, Exited,
                         TemplatesChanged, TemplateFailed>;

[[nodiscard]] std::span<const std::string_view> names_of(StartFailed::Step);

}  // namespace report

struct CheckResult {
  CheckStatus status = CheckStatus::pending;
  int status_code = 0;
  std::string output;
};

// What the world tells the rules, apart from commands and the time.
namespace input {

struct AllocPrepared {
  std::string alloc_id;
  Network network;
};

struct AllocSetupFailed {
  std::string alloc_id;
  std::string reason;
};

struct AllocReleased {
  std::string alloc_id;
};

struct RunReport {
  RunRef run;
  report::Any report;
};

struct CheckChanged {
  std::string alloc_id;
  std::string watch_id;
  CheckResult result;
};

struct OwnerGone {
  std::string owner;
};

struct HostShuttingDown {};

// Every process of the job is gone.
struct Rebooted {};

using Any = std::variant<AllocPrepared, AllocSetupFailed, AllocReleased, RunReport, CheckChanged,
                         OwnerGone, HostShuttingDown, Rebooted>;

}  // namespace input
}  // namespace model
