#pragma once

#include "model/job_state.hpp"
#include "store/store.hpp"

namespace cli {

// Fills the -output-dir of a job that has its verdict: junit.xml, events.jsonl, timeline.html and
// logs/. It writes what it can, and then throws the first failure.
void write_reports(store::Store& store, const model::JobState& state);

}  // namespace cli
