#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Forgiving reads of JSON, since engines differ in what they leave out. A path is "/State/Pid".
namespace drivers::docker {

using Json = nlohmann::json;

// Null for text that is not JSON.
[[nodiscard]] Json parse_json(std::string_view text);

// Null if it is not there.
[[nodiscard]] const Json& value_at(const Json& root, const std::string& path);
[[nodiscard]] std::string text_at(const Json& root, const std::string& path);
[[nodiscard]] std::vector<std::string> texts_at(const Json& root, const std::string& path);
[[nodiscard]] std::optional<std::int64_t> number_at(const Json& root, const std::string& path);
[[nodiscard]] bool flag_at(const Json& root, const std::string& path);

}  // namespace drivers::docker
