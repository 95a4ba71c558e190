#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// Structs to JSON and back, for what is stored and what is sent between processes.
//
// A struct lists its fields once, for both directions, in `describe(Archive&, T&)`. A field that
// the text lacks keeps its default, so adding one needs no migration. An enum is kept by the
// names in `names_of(E)`, and a variant by its alternatives' `tag`s, so neither depends on order.
namespace codec {

class Archive {
 public:
  Archive(nlohmann::json& node, bool is_writing) : node_(&node), is_writing_(is_writing) {}

  template <class T>
  void operator()(std::string_view key, T& field) {
    if (std::optional<Archive> inner = member(key)) inner->transfer(field);
  }

  template <class T>
  void operator()(std::string_view key, std::optional<T>& field) {
    if (is_writing_ && !field) return;
    if (std::optional<Archive> inner = member(key)) {
      inner->transfer(field ? *field : field.emplace());
    }
  }

  void transfer(std::string& text);  // Any bytes survive, also those that are not UTF-8.
  void transfer(bool& flag);
  void transfer(std::int64_t& number);

  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(choose(names_of(value), static_cast<std::size_t>(value)));
    } else if constexpr (std::is_integral_v<T>) {
      auto number = static_cast<std::int64_t>(value);
      transfer(number);
      value = static_cast<T>(number);
    } else if constexpr (std::is_empty_v<T>) {
      make_object();
    } else {
      describe(*this, value);
    }
  }

  void transfer(std::chrono::nanoseconds& duration) {
    std::int64_t count = duration.count();
    transfer(count);
    duration = std::chrono::nanoseconds(count);
  }

  template <class Clock>
  void transfer(std::chrono::time_point<Clock, std::chrono::nanoseconds>& time) {
    std::chrono::nanoseconds since_epoch = time.time_since_epoch();
    transfer(since_epoch);
    time = std::chrono::time_point<Clock, std::chrono::nanoseconds>(since_epoch);
  }

  template <class T>
  void transfer(std::vector<T>& items) {
    items.resize(list(items.size()));
    for (std::size_t index = 0; index < items.size(); ++index) item(index).transfer(items[index]);
  }

  template <class T>
  void transfer(std::map<std::string, T>& entries) {
    make_object();
    for (const std::string& key : keys()) entries.try_emplace(key);
    for (auto& [key, value] : entries) (*this)(key, value);
  }

  template <class... Ts>
  void transfer(std::variant<Ts...>& choice) {
    if (!is_writing_ && !((member(Ts::tag) && (choice.template emplace<Ts>(), true)) || ...)) {
      refuse_unknown();
    }
    std::visit([this](auto& chosen) { (*this)(chosen.tag, chosen); }, choice);
  }

 private:
  std::optional<Archive> member(std::string_view key);
  void make_object();
  [[nodiscard]] std::vector<std::string> keys() const;
  std::size_t list(std::size_t size);
  Archive item(std::size_t index);
  std::size_t choose(std::span<const std::string_view> names, std::size_t index);
  [[noreturn]] static void refuse_unknown();

  nlohmann::json* node_;
  bool is_writing_;
};

std::string write_with(const std::function<void(Archive&)>& transfer);
void read_with(std::string_view text, const std::function<void(Archive&)>& transfer);

// One line of JSON.
template <class T>
[[nodiscard]] std::string encode(const T& value) {
  // A writing archive stores back only what it has read.
  return write_with([&](Archive& archive) { archive.transfer(const_cast<T&>(value)); });
}

// Throws on text that is damaged, or from a newer release.
template <class T>
[[nodiscard]] T decode(std::string_view text) {
  T value{};
  read_with(text, [&](Archive& archive) { archive.transfer(value); });
  return value;
}

}  // namespace codec
