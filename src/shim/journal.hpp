#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/input.hpp"
#include "os/fd.hpp"

// A run's journal makes its start happen once. The supervisor creates and locks it, and hands it
// to the shim, which claims it before it starts anything and then adds a line for each report.
// The lock lasts for as long as the shim does.
namespace shim {

struct Claim {
  int format = 1;
  std::string alloc_id;
  std::string task;
  std::string driver;
};

struct JournalContents {
  bool is_locked = false;
  std::optional<Claim> claim;
  std::vector<model::report::Any> reports;

  [[nodiscard]] bool has_ended() const;
  // Empty if the start was never recorded.
  [[nodiscard]] model::RunHandle handle() const;
};

// Whether a report is a run's last.
[[nodiscard]] bool is_final(const model::report::Any& report);

[[nodiscard]] os::Fd create_journal(const std::string& path);
// Throws if it cannot be written.
void claim_journal(int journal, const Claim& claim);
// A failure is passed over: the report also goes to the supervisor.
void add_to_journal(int journal, const std::string& report_line);
// Empty if there is no such file. Throws on a newer format.
[[nodiscard]] JournalContents read_journal(const std::string& path);

// Where the shim listens while it has no supervisor.
[[nodiscard]] std::string socket_beside(const std::string& journal_path);

}  // namespace shim
