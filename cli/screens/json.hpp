#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "model/event.hpp"

// What -json prints, under Nomad's field names.
namespace cli {

// Indented as Nomad's, with a line end. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string format_json(const nlohmann::json& value);

[[nodiscard]] nlohmann::json event_json(const model::Event& event);

}  // namespace cli
