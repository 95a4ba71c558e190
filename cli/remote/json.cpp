#include "cli/remote/json.hpp"

#include <cstring>
#include <ctime>
#include <nlohmann/json.hpp>

#include "cli/screens/json.hpp"
#include "jobspec/support/duration.hpp"

namespace cli::remote {
namespace {

using nlohmann::json;

std::optional<model::Wall> parse_time(const std::string& text) {
  constexpr int first_year = 70;  // As std::tm counts. Nanoseconds reach no further than 2262.
  constexpr int last_year = 361;
  std::tm parts{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr || parts.tm_year < first_year || parts.tm_year > last_year) return {};
  const std::size_t digits = std::strspn(rest, ".0123456789");
  const auto fraction = jobspec::parse_duration("0" + std::string(rest, digits) + "s");
  std::tm zone{};
  if (!fraction || strptime(rest + digits, "%z", &zone) == nullptr) return {};
  return model::Wall(std::chrono::seconds(timegm(&parts) - zone.tm_gmtoff) + *fraction);
}

}  // namespace

std::optional<Json> Json::parse(std::string_view text) {
  auto parsed = std::make_shared<const json>(json::parse(text, nullptr, false));
  return parsed->is_discarded() ? std::nullopt : std::optional(Json(std::move(parsed)));
}

Json Json::list(const std::vector<Json>& items) {
  auto made = std::make_shared<json>(json::value_t::array);
  for (const Json& item : items) made->push_back(item.value());
  return Json(std::move(made));
}

Json Json::object(const Members& members) {
  auto made = std::make_shared<json>(json::value_t::object);
  for (const auto& [key, member] : members) (*made)[key] = member.value();
  return Json(std::move(made));
}

const json& Json::value() const {
  static const json null;
  return value_ ? *value_ : null;
}

Json Json::operator[](const std::string& key) const {
  const auto found = value().find(key);
  return found == value().end() ? Json() : part(*found);
}

std::vector<Json> Json::items() const {
  std::vector<Json> all;
  if (!value().is_array()) return all;
  for (const json& item : value()) all.push_back(part(item));
  return all;
}

Json::Members Json::members() const {
  Members all;
  if (!value().is_object()) return all;
  for (const auto& [key, member] : value().get_ref<const json::object_t&>()) {
    all.emplace_back(key, part(member));
  }
  return all;
}

bool Json::is_null() const { return value().is_null(); }

bool Json::flag() const { return flag_if_set().value_or(false); }

std::optional<bool> Json::flag_if_set() const {
  return value().is_boolean() ? std::optional(value().get<bool>()) : std::nullopt;
}

std::int64_t Json::number() const {
  return value().is_number_integer() ? value().get<std::int64_t>() : 0;
}

double Json::real() const { return value().is_number() ? value().get<double>() : 0; }

std::string Json::text() const { return value().is_string() ? value().get<std::string>() : ""; }

std::vector<std::string> Json::texts() const {
  std::vector<std::string> all;
  for (const Json& item : items()) all.push_back(item.text());
  return all;
}

std::optional<model::Wall> Json::time() const {
  return number() > 0 ? model::Wall(model::Duration(number())) : parse_time(text());
}

std::string Json::formatted() const { return format_json(value()); }

}  // namespace cli::remote
