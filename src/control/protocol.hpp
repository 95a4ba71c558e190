#pragma once

#include <optional>
#include <string>
#include <variant>

#include "model/request.hpp"

// What passes between a command and a job's supervisor. Each request gets one Accepted or Refused,
// once it is stored. From then on the command gets a Progress after every change, until it hangs
// up.
namespace control {

inline constexpr int protocol_version = 1;

struct Request {
  int version = protocol_version;
  std::string id;
  model::request::Any body;
};

struct Accepted {
  static constexpr std::string_view tag = "accepted";
  std::string eval_id;
  int job_version = 0;
  bool began_life = false;  // The job was not live before.
  bool changed = true;      // False: the job was live and is the same as before.
  jobspec::Strings notes;   // For the user, such as why -in-place needs a new allocation.
};

struct Refused {
  static constexpr std::string_view tag = "refused";
  std::string reason;
};

// The database has news. This says only what a command needs in order to know that it is done.
struct Progress {
  static constexpr std::string_view tag = "progress";
  int job_version = 0;
  bool is_up = false;  // As `job run` means it, for the current version.
  bool awaits_promotion = false;
  bool is_stopping = false;
  bool is_dormant = false;  // It is wanted, but has nothing to do.
  std::optional<model::Cause> setback;
  // Given once everything is gone, -output-dir is written and, if asked for, the job is purged.
  std::optional<model::Verdict> verdict;
  std::string fault;  // Why the state cannot be stored just now, or -output-dir was not written.
};

using Reply = std::variant<Accepted, Refused, Progress>;

[[nodiscard]] std::string encode(const Request& request);
[[nodiscard]] std::string encode(const Reply& reply);
// These throw on a message that is damaged or of a newer version.
[[nodiscard]] Request decode_request(std::string_view line);
[[nodiscard]] Reply decode_reply(std::string_view line);

}  // namespace control
