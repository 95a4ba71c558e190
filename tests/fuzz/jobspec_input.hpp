#pragma once

#include <cstdlib>
#include <string>

#include "jobspec/parse.hpp"
#include "jobspec/print.hpp"

// Any text gives a job or an error, and a job is the same after it has been stored.
inline void fuzz_jobspec(const std::string& name, const std::string& text) {
  const jobspec::Loaded loaded = jobspec::load_text(name, text, {.may_read_files = false});
  const std::string said = jobspec::render(loaded.diagnostics);
  if (!loaded.job) {
    if (said.find("error: ") == std::string::npos) std::abort();
    return;
  }
  const jobspec::Job stored = jobspec::from_stored(jobspec::to_stored(*loaded.job));
  if (jobspec::canonical_json(stored) != jobspec::canonical_json(*loaded.job)) std::abort();
}
