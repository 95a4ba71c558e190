#include "drivers/docker/json.hpp"

#include <nlohmann/json.hpp>

namespace drivers::docker {

Json parse_json(std::string_view text) {
  Json parsed = Json::parse(text, nullptr, false);
  if (parsed.is_discarded()) return {};
  return parsed;
}

const Json& value_at(const Json& root, const std::string& path) {
  static const Json null;
  const Json::json_pointer pointer(path);
  return root.contains(pointer) ? root.at(pointer) : null;
}

std::string text_at(const Json& root, const std::string& path) {
  const Json& value = value_at(root, path);
  return value.is_string() ? value.get<std::string>() : "";
}

std::vector<std::string> texts_at(const Json& root, const std::string& path) {
  std::vector<std::string> texts;
  for (const Json& item : value_at(root, path)) texts.push_back(text_at(item, ""));
  return texts;
}

std::optional<std::int64_t> number_at(const Json& root, const std::string& path) {
  const Json& value = value_at(root, path);
  return value.is_number() ? std::optional(value.get<std::int64_t>()) : std::nullopt;
}

bool flag_at(const Json& root, const std::string& path) { return value_at(root, path) == true; }

}  // namespace drivers::docker
