#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/event.hpp"
#include "model/time.hpp"

namespace model {

enum class Stage {
  waiting,   // For its phase, or for the tasks that it comes after.
  starting,  // A run is being set up.
  running,
  delayed,  // Until restart_at.
  dead,
};

// How a job or an allocation ended. Poststop tasks get it as RUNNER_OUTCOME.
enum class Outcome { complete, failed, stopped, timeout, lost };

// The first thing that went wrong.
struct Cause {
  Outcome outcome = Outcome::failed;
  std::string alloc_id;
  std::string task;              // Empty if no one task is at fault.
  std::optional<int> exit_code;  // The task's own, where that says why.
  std::string message;           // Such as: task "test" exited with code 7
  Steady time;
  bool operator==(const Cause&) const = default;
};

// A run that runner is bringing to an end.
struct Ending {
  enum class Purpose {
    stop,     // The task is over.
    restart,  // Run it again at once, spending no attempt.
    retry,    // The run has failed: the restart policy decides.
    fail,     // The task has failed for good.
  };
  enum class Step { shutdown_delay, signalled, killed };

  Purpose purpose = Purpose::stop;
  Step step = Step::signalled;
  Steady deadline;  // Of this step.
  bool operator==(const Ending&) const = default;
};

// How to find a run that has started.
struct RunHandle {
  std::string shim;     // An os::ProcessId.
  std::string process;  // The same for the task's first process, where the host can see it.
  std::string container;
  LogPosition logs;  // Where its output begins.
  bool operator==(const RunHandle&) const = default;
};

struct TaskState {
  std::string name;
  Stage stage = Stage::waiting;
  bool failed = false;
  bool is_set_up = false;  // Its folder has been announced.

  std::string run_id;  // While starting or running.
  RunHandle handle;    // While running.
  std::optional<Ending> ending;
  std::optional<Steady> ready_by;  // While its readiness is awaited.
  std::optional<Steady> timeout_at;
  std::optional<Steady> restart_at;
  Steady running_since;
  std::string waiting_for;  // The last readiness probe's result, or what a template lacks.

  bool has_been_up = false;     // Started and, if it has `ready`, ready: since it last waited.
  bool succeeded = false;       // It is dead because its work is done.
  bool needed_sigkill = false;  // It outlasted kill_timeout.
  std::optional<Exit> last_exit;
  std::optional<Cause> trouble;  // Why its last run failed, until the next one starts.

  int restarts = 0;
  int attempts = 0;  // Spent in the restart policy's current interval.
  Steady interval_start;

  std::optional<Wall> started_at;
  std::optional<Wall> finished_at;
  std::optional<Wall> last_restart;
  bool operator==(const TaskState&) const = default;

  [[nodiscard]] bool has_run() const { return stage == Stage::starting || stage == Stage::running; }
  [[nodiscard]] bool is_up() const { return stage == Stage::running && !ready_by && !ending; }
};

struct AssignedPort {
  std::string label;
  std::string ip;
  int port = 0;
  int to = 0;  // Inside a container. 0: the same.
  bool is_static = false;
  bool operator==(const AssignedPort&) const = default;
};

struct Network {
  std::vector<AssignedPort> ports;
  std::string container_gateway;  // The address at which containers reach this host.
  bool operator==(const Network&) const = default;
};

enum class CheckStatus { pending, success, failure };

// One check of a service that is registered now.
struct CheckState {
  std::string task;  // Whose service it is. Empty: the group's.
  int service = 0;   // Places in the jobspec's lists.
  int check = 0;
  std::string watch_id;  // New whenever the check starts afresh.
  CheckStatus status = CheckStatus::pending;
  int status_code = 0;
  std::string output;
  Wall changed_at;
  Steady since;                      // When it started afresh.
  std::optional<Steady> restart_at;  // By check_restart, unless it passes before.
  bool operator==(const CheckState&) const = default;
};

enum class Setup { preparing, done, failed };

// The allocation's tasks are being stopped, or have been.
struct WindDown {
  Outcome outcome = Outcome::complete;
  Steady not_before;              // The group's shutdown_delay.
  std::optional<Steady> kill_at;  // -stop-timeout.
  bool skips_delays = false;
  bool kills_poststop = false;
  bool operator==(const WindDown&) const = default;
};

enum class Progress {
  live,
  releasing,  // All tasks are dead; its ports, containers and networks are being let go.
  over,
  suspended,  // The host is shutting down. It starts again on `system resume`.
};

enum class DesiredStatus { run, stop };
enum class ClientStatus { pending, running, complete, failed, unknown, lost };
enum class Contact { present, unknown, lost };
enum class AllocStateField { client_status };

// One entry of Nomad's AllocStates.
struct AllocStateChange {
  AllocStateField field = AllocStateField::client_status;
  ClientStatus value = ClientStatus::unknown;
  Wall time;
  bool operator==(const AllocStateChange&) const = default;
};

struct RescheduleEvent {
  std::string previous_alloc_id;
  Wall time;
  Steady steady;
  Duration delay{};
  bool operator==(const RescheduleEvent&) const = default;
};

// The delayed evaluation that will replace an allocation.
struct FollowUp {
  std::string eval_id;
  Steady due;
  Wall due_wall;
  Duration delay{};
  bool operator==(const FollowUp&) const = default;
};

struct Health {
  std::string deployment_id;  // Empty: in no deployment.
  bool is_canary = false;
  std::optional<bool> healthy;
  std::optional<Wall> decided_at;
  std::optional<Steady> deadline;       // While undecided.
  std::optional<Steady> passing_since;  // All tasks are up and all checks pass.
  bool is_up = false;                   // As `job run` means it. It stays so.
  bool operator==(const Health&) const = default;
};

// All of an allocation but its tasks, which are stored one by one.
struct AllocHead {
  std::string id;
  std::string eval_id;
  std::string job_id;
  int job_version = 0;
  std::string group;
  int index = 0;
  Wall created_at;

  DesiredStatus desired = DesiredStatus::run;
  std::string desired_description;
  Setup setup = Setup::preparing;
  Progress progress = Progress::live;
  std::optional<WindDown> wind_down;
  bool suspends = false;  // The wind-down is for a shutdown of the host.
  std::optional<Cause> cause;
  Network network;
  std::vector<CheckState> checks;
  Health health;

  Contact contact = Contact::present;
  std::vector<AllocStateChange> state_changes;

  std::string previous_id;
  std::string next_id;
  std::vector<RescheduleEvent> reschedules;  // Those that led to it, as far as the policy looks.
  std::optional<FollowUp> follow_up;
  bool operator==(const AllocHead&) const = default;
};

struct Alloc : AllocHead {
  Wall modified_at;              // Kept by the store.
  std::vector<TaskState> tasks;  // In the order of the group's.

  // "job.group[0]"
  [[nodiscard]] std::string name() const;
  [[nodiscard]] const TaskState* find_task(std::string_view task) const;
  [[nodiscard]] TaskState* find_task(std::string_view task);
  [[nodiscard]] bool is_over() const { return progress == Progress::over; }
  [[nodiscard]] ClientStatus client_status() const;
};

[[nodiscard]] std::string_view description_of(ClientStatus status);
// "pending", "running" or "dead", as Nomad has it.
[[nodiscard]] std::string_view state_name(const TaskState& task);

[[nodiscard]] std::span<const std::string_view> names_of(Stage);
[[nodiscard]] std::span<const std::string_view> names_of(Outcome);
[[nodiscard]] std::span<const std::string_view> names_of(Ending::Purpose);
[[nodiscard]] std::span<const std::string_view> names_of(Ending::Step);
[[nodiscard]] std::span<const std::string_view> names_of(CheckStatus);
[[nodiscard]] std::span<const std::string_view> names_of(Setup);
[[nodiscard]] std::span<const std::string_view> names_of(Progress);
[[nodiscard]] std::span<const std::string_view> names_of(DesiredStatus);
[[nodiscard]] std::span<const std::string_view> names_of(ClientStatus);
[[nodiscard]] std::span<const std::string_view> names_of(Contact);
[[nodiscard]] std::span<const std::string_view> names_of(AllocStateField);

}  // namespace model
