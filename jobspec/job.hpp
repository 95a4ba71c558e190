#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A job as it runs: validated, with every default and every inherited block filled in.
// Strings may still hold run-time names such as ${NOMAD_PORT_http}.
namespace jobspec {

using Duration = std::chrono::nanoseconds;
using Strings = std::vector<std::string>;
using StringMap = std::map<std::string, std::string>;

enum class JobType { service, batch, system, sysbatch };

// In the order in which they run.
enum class Hook { prestart, main, poststart, poststop };

struct Lifecycle {
  Hook hook = Hook::main;
  bool sidecar = false;
  Strings after;
  bool until_poststop = false;
  bool rerun = false;
  bool operator==(const Lifecycle&) const = default;
};

enum class RestartMode { fail, delay };

struct RestartPolicy {
  int attempts = 0;
  Duration interval{};
  Duration delay{};
  RestartMode mode = RestartMode::fail;
  bool render_templates = false;
  bool is_default = true;  // Neither the task nor its group has a restart block.
  bool operator==(const RestartPolicy&) const = default;
};

enum class DelayFunction { constant, exponential, fibonacci };

struct ReschedulePolicy {
  int attempts = 0;
  Duration interval{};
  Duration delay{};
  DelayFunction delay_function = DelayFunction::constant;
  Duration max_delay{};
  bool unlimited = false;
  bool is_default = true;  // Neither the group nor the job has a reschedule block.
  bool operator==(const ReschedulePolicy&) const = default;
};

enum class HealthCheck { checks, task_states, manual };

struct UpdatePolicy {
  int max_parallel = 0;  // 0: no deployment, and an update replaces everything at once.
  HealthCheck health_check = HealthCheck::checks;
  Duration min_healthy_time{};
  bool sets_min_healthy_time = false;
  Duration healthy_deadline{};
  Duration progress_deadline{};
  bool auto_revert = false;
  bool auto_promote = false;
  int canary = 0;
  bool operator==(const UpdatePolicy&) const = default;
};

// Exactly one of port, command and log is set.
struct Ready {
  std::string port;  // A label or a number.
  std::string path;  // With a port: HTTP instead of TCP.
  Strings command;
  std::string log;  // An RE2 expression.
  Duration timeout{};
  bool operator==(const Ready&) const = default;
};

struct Port {
  std::string label;
  int static_port = 0;  // 0: dynamic.
  int to = 0;           // 0 or -1: the same as on the host.
  bool operator==(const Port&) const = default;
};

struct Dns {
  Strings servers;
  Strings searches;
  Strings options;
  bool operator==(const Dns&) const = default;
};

struct Network {
  std::string mode = "host";
  std::string hostname;
  std::vector<Port> ports;  // With those of its tasks' `resources.network`.
  Dns dns;
  bool operator==(const Network&) const = default;
};

struct CheckRestart {
  int limit = 0;  // 0: never restart.
  Duration grace{};
  bool ignore_warnings = false;
  bool operator==(const CheckRestart&) const = default;
};

enum class CheckType { tcp, http, script, grpc };

struct Check {
  std::string name;
  CheckType type = CheckType::tcp;
  std::string port;  // The service's, unless the check names one.
  std::string address_mode;
  std::string protocol;
  std::string method;
  std::string path;
  std::string body;
  std::map<std::string, Strings> headers;
  bool tls_skip_verify = false;
  std::string tls_server_name;
  std::string command;
  Strings args;
  std::string task;  // Where a script runs and what check_restart restarts. Empty: the group.
  Duration interval{};
  Duration timeout{};
  std::string initial_status;
  int success_before_passing = 0;
  int failures_before_critical = 0;
  std::string on_update;  // require_healthy, ignore_warnings or ignore.
  CheckRestart restart;   // Merged with the service's.
  bool operator==(const Check&) const = default;
};

struct Service {
  std::string name;
  std::string provider;
  std::string port;  // A label, a number or empty.
  std::string address;
  std::string address_mode;
  Strings tags;
  Strings canary_tags;
  StringMap meta;
  StringMap canary_meta;
  std::vector<Check> checks;
  bool operator==(const Service&) const = default;
};

enum class ChangeMode { noop, restart, signal, script };

struct ChangeScript {
  std::string command;
  Strings args;
  Duration timeout{};
  bool fail_on_error = false;
  bool operator==(const ChangeScript&) const = default;
};

struct Template {
  std::string data;
  std::string source;
  std::string destination;
  std::string left_delimiter = "{{";
  std::string right_delimiter = "}}";
  unsigned perms = 0644;
  std::optional<int> uid;
  std::optional<int> gid;
  bool env = false;
  bool once = false;
  bool error_on_missing_key = false;
  ChangeMode change_mode = ChangeMode::restart;
  int change_signal = 0;
  ChangeScript change_script;
  Duration splay{};
  Duration min_wait{};
  bool operator==(const Template&) const = default;
};

struct Artifact {
  std::string source;
  std::string destination = "local/";
  std::string mode = "any";
  StringMap options;
  StringMap headers;
  bool insecure = false;
  bool chown = false;
  bool operator==(const Artifact&) const = default;
};

struct Volume {
  std::string name;
  std::string type;
  std::string source;
  bool read_only = false;
  bool per_alloc = false;
  bool operator==(const Volume&) const = default;
};

struct VolumeMount {
  std::string volume;
  std::string destination;
  bool read_only = false;
  std::string propagation_mode;
  std::string selinux_label;
  bool operator==(const VolumeMount&) const = default;
};

struct Resources {
  int cpu_mhz = 100;
  int cores = 0;
  int memory_mb = 300;
  int memory_max_mb = 0;
  // Limits are enforced only where the file sets them.
  bool sets_cpu = false;
  bool sets_memory = false;
  bool operator==(const Resources&) const = default;
};

struct Logs {
  int max_files = 10;
  int max_file_size_mb = 10;
  bool disabled = false;
  bool operator==(const Logs&) const = default;
};

struct Task {
  std::string name;
  std::string driver;
  // A JSON object in which each key has its declared type: a map is an object, a repeatable
  // block a list of objects, and any other block an object.
  std::string config_json = "{}";
  std::string user;
  StringMap env;
  StringMap meta;  // The task's own. It overrides the group's, which overrides the job's.
  Lifecycle lifecycle;
  bool leader = false;
  RestartPolicy restart;
  std::optional<Ready> ready;
  std::optional<Duration> timeout;
  int kill_signal = 0;  // 0: the driver's usual one.
  Duration kill_timeout = std::chrono::seconds(5);
  Duration shutdown_delay{};
  Resources resources;
  Logs logs;
  std::vector<Service> services;
  std::vector<Template> templates;
  std::vector<Artifact> artifacts;
  std::vector<VolumeMount> volume_mounts;
  std::string dispatch_payload_file;
  bool operator==(const Task&) const = default;
};

struct EphemeralDisk {
  int size_mb = 300;
  bool sticky = false;
  bool migrate = false;
  bool operator==(const EphemeralDisk&) const = default;
};

struct Group {
  std::string name;
  int count = 1;
  StringMap meta;
  Network network;
  std::vector<Service> services;
  std::vector<Volume> volumes;
  EphemeralDisk ephemeral_disk;
  ReschedulePolicy reschedule;
  UpdatePolicy update;
  Duration shutdown_delay{};
  std::optional<Duration> stop_after_disconnect;
  std::vector<Task> tasks;
  bool operator==(const Group&) const = default;

  [[nodiscard]] const Task* find_task(std::string_view task) const;
};

struct Periodic {
  Strings crons;
  std::string time_zone = "UTC";
  bool prohibit_overlap = false;
  bool enabled = true;
};

enum class PayloadRule { optional, required, forbidden };

struct Parameterized {
  PayloadRule payload = PayloadRule::optional;
  Strings meta_required;
  Strings meta_optional;
};

// The job as its file has it, with unset fields still unset.
struct Written;

struct Job {
  std::string id;
  std::string name;
  std::string parent_id;
  JobType type = JobType::service;
  int priority = 50;
  std::string region = "global";
  std::string name_space = "default";
  std::string node_pool = "default";
  Strings datacenters;
  StringMap meta;
  std::optional<Periodic> periodic;
  std::optional<Parameterized> parameterized;
  std::vector<Group> groups;
  std::shared_ptr<const Written> written;

  [[nodiscard]] const Group* find_group(std::string_view group) const;
  [[nodiscard]] bool is_batch() const {
    return type == JobType::batch || type == JobType::sysbatch;
  }
  // Such a job runs nothing itself: it launches children.
  [[nodiscard]] bool is_parent() const { return periodic || parameterized; }
};

[[nodiscard]] std::string_view name_of(JobType type);
[[nodiscard]] std::string_view name_of(Hook hook);

}  // namespace jobspec
