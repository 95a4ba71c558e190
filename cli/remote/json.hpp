#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/time.hpp"

namespace cli::remote {

// A part of one of Nomad's replies. Nomad leaves out or nulls what is empty, so whatever is missing
// reads as null, and null as zero. Copies share the reply.
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  Json() = default;
  [[nodiscard]] static std::optional<Json> parse(std::string_view text);
  [[nodiscard]] static Json list(const std::vector<Json>& items);
  [[nodiscard]] static Json object(const Members& members);

  [[nodiscard]] Json operator[](const std::string& key) const;
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] Members members() const;

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::optional<bool> flag_if_set() const;
  [[nodiscard]] std::int64_t number() const;
  [[nodiscard]] int count() const { return static_cast<int>(number()); }
  [[nodiscard]] double real() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  // From nanoseconds or from RFC 3339. Nothing for Go's zero time.
  [[nodiscard]] std::optional<model::Wall> time() const;
  [[nodiscard]] model::Wall time_or_epoch() const { return time().value_or(model::Wall()); }

  // As -json prints it.
  [[nodiscard]] std::string formatted() const;

 private:
  explicit Json(std::shared_ptr<const nlohmann::json> value) : value_(std::move(value)) {}
  [[nodiscard]] const nlohmann::json& value() const;
  [[nodiscard]] Json part(const nlohmann::json& inner) const { return Json({value_, &inner}); }

  std::shared_ptr<const nlohmann::json> value_;
};

}  // namespace cli::remote
