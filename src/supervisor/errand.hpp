#pragma once

#include <string>
#include <variant>

#include "model/input.hpp"
#include "model/job_state.hpp"
#include "shim/shim.hpp"

// Work that blocks is done in a process of its own, which ends when its line is closed.
namespace supervisor {

// What an errand is about. The worker reads the rest from the database.
struct Subject {
  std::string data_dir;
  model::RunOptions options;
  std::string alloc_id;
  std::string task;
};

namespace errand {

struct FetchArtifacts {
  static constexpr std::string_view tag = "fetch";
  Subject subject;
};
struct RenderTemplates {
  static constexpr std::string_view tag = "render";
  Subject subject;
  bool is_running = false;
};
struct AwaitReadiness {
  static constexpr std::string_view tag = "probe";
  Subject subject;
};
struct WatchCheck {
  static constexpr std::string_view tag = "check";
  Subject subject;
  std::string watch_id;
};
struct Sweep {
  static constexpr std::string_view tag = "sweep";
  drivers::Launch launch;
  model::RunHandle handle;
};
struct OpenNetwork {
  static constexpr std::string_view tag = "open_network";
  drivers::Sandbox sandbox;
};
struct CloseNetwork {
  static constexpr std::string_view tag = "close_network";
  drivers::Sandbox sandbox;
};

using Any = std::variant<shim::Order, FetchArtifacts, RenderTemplates, AwaitReadiness, WatchCheck,
                         Sweep, OpenNetwork, CloseNetwork>;

}  // namespace errand

namespace news {

struct Report {
  static constexpr std::string_view tag = "report";
  model::report::Any report;
};
struct Checked {
  static constexpr std::string_view tag = "checked";
  model::CheckResult result;
};
// A worker's last word, unless that is a StartFailed with why it could not finish.
struct Done {
  static constexpr std::string_view tag = "done";
  std::string gateway;
  jobspec::Strings missing_variables;
  bool follows_catalog = false;
};

using Any = std::variant<Report, Checked, Done, model::report::StartFailed>;

}  // namespace news

[[nodiscard]] std::string encode_errand(const errand::Any& errand);
[[nodiscard]] errand::Any decode_errand(std::string_view line);
[[nodiscard]] std::string encode_news(const news::Any& news);
[[nodiscard]] news::Any decode_news(std::string_view line);

// The life of a process that the spawner has made.
void run_errand(os::Fd line, os::Fd journal);

}  // namespace supervisor
