#pragma once

#include <string>

#include "cli/logs/roster.hpp"
#include "control/protocol.hpp"

// What `job run -json` prints and events.jsonl holds: one JSON object on each line.
namespace cli {

[[nodiscard]] std::string event_line(const Member& member, const model::Event& event);

// For a command that returns before there are events.
[[nodiscard]] std::string registration_line(const std::string& job_id,
                                            const control::Accepted& accepted);

}  // namespace cli
