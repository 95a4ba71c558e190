#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/screens/job_screens.hpp"

// What `alloc status` and `alloc checks` print.
namespace cli {

struct EventLine {
  model::Wall time;
  std::string type;
  std::string description;
};

struct UsageView {
  double cpu_mhz = 0;
  double cpu_percent = 0;     // Of one core.
  double system_percent = 0;  // The part of it that was spent in the kernel.
  std::uint64_t memory_bytes = 0;
  std::optional<std::uint64_t> cache_bytes;
  std::optional<std::uint64_t> swap_bytes;
};

struct TaskView {
  std::string name;
  std::string lifecycle = "main";  // Or "prestart sidecar" and so on.
  std::string state;
  std::string waiting_for;

  int cpu_mhz = 0;
  int memory_mb = 0;
  std::optional<UsageView> usage;

  std::optional<model::Wall> started_at;
  std::optional<model::Wall> finished_at;
  int restarts = 0;
  std::optional<model::Wall> last_restart;
  std::vector<EventLine> events;  // Oldest first.
};

struct AddressView {
  std::string label;
  bool is_dynamic = true;
  std::string ip;
  int port = 0;
  int to = 0;  // 0: not mapped.
};

struct CheckView {
  std::string id;
  std::string name;
  std::string group;  // The allocation's name.
  std::string task;   // Empty: the group's own service.
  std::string service;
  std::string mode;
  std::string status;
  int status_code = 0;
  model::Wall time;
  std::string output;
};

struct StateChangeView {
  model::Wall time;
  std::string field;
  std::string value;
};

struct AllocView {
  AllocLine line;
  std::string name;
  std::string job_id;
  std::string client_description;
  std::string desired_description;

  std::string deployment_id;
  std::optional<bool> is_healthy;
  bool is_canary = false;

  int reschedules = 0;
  int reschedules_allowed = 0;  // 0: there is no bound to show.
  std::optional<model::Wall> reschedule_at;
  std::string previous_id;
  std::string next_id;
  std::vector<StateChangeView> state_changes;

  std::string network_mode;
  std::vector<AddressView> addresses;
  std::vector<CheckView> checks;
  int disk_mb = 0;
  std::vector<TaskView> tasks;
};

enum class Stats { hide, show };

[[nodiscard]] std::string alloc_screen(const AllocView& alloc, const ScreenStyle& style,
                                       Stats stats = Stats::hide);
[[nodiscard]] std::string short_alloc_screen(const AllocView& alloc, const ScreenStyle& style);
[[nodiscard]] std::string checks_screen(const std::vector<CheckView>& checks);

}  // namespace cli
