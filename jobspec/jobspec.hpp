#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobspec/job.hpp"
#include "jobspec/read/document.hpp"

// Text in, validated Job out.
namespace jobspec {

struct Loaded {
  std::optional<Job> job;  // Present unless there is an error.
  Diagnostics diagnostics;
  Strings files_read;  // Also after an error, so that a watcher can wait for the mended file.
};

// Reads and validates a job, and reports what would stop it, or does nothing, on one host.
[[nodiscard]] Loaded load(const std::string& path, const ReadOptions& options);

// The job as written, in Nomad's JSON. This is the form that is stored and sent.
[[nodiscard]] std::string to_stored(const Job& job);

// The reverse. It validates nothing, so a stored job always opens. Throws on damaged text.
[[nodiscard]] Job from_stored(std::string_view json);

// Each of these gives the job that an edited file would.
[[nodiscard]] Job with_id(const Job& job, const std::string& id);
[[nodiscard]] Job with_count(const Job& job, std::string_view group, int count);
// No restart and no reschedule, except where the file sets one.
[[nodiscard]] Job without_default_retries(const Job& job);
// One launch of a periodic or parameterized job. `meta` is laid over the job's.
[[nodiscard]] Job child_of(const Job& parent, const std::string& id, const StringMap& meta);

}  // namespace jobspec
