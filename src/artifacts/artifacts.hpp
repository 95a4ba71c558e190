#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "jobspec/job.hpp"

// Downloads what an `artifact` block names. All of it blocks, so call it in a worker process.
namespace artifacts {

// Another try cannot help.
struct Permanent : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Limits {
  std::uint64_t bytes = std::uint64_t{100} << 30;  // Of a download, and of what it unpacks to.
  std::uint64_t entries = 200'000;
  // Past `free_bytes`, an archive may unpack to at most `growth` times its size.
  std::uint64_t free_bytes = std::uint64_t{256} << 20;
  std::uint64_t growth = 200;
};

struct Context {
  std::string alloc_folder;        // Nothing is written outside it, even through symlinks.
  jobspec::StringMap environment;  // The caller's: proxies, and PATH for git.
  std::function<void(const std::string&)> progress;  // Called at most every few seconds.
  Limits limits;
  jobspec::Duration progress_interval = std::chrono::seconds(5);
};

// Throws Permanent, or another std::runtime_error where a later try may succeed.
void fetch(const jobspec::Artifact& interpolated, const std::string& destination_on_host,
           const Context& context);

// Why this host could never fetch it, found without trying: an s3:: source, for one.
[[nodiscard]] std::optional<std::string> why_unsupported(const jobspec::Artifact& artifact);

}  // namespace artifacts
