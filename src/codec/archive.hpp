#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

// Structs to JSON and back, for what is stored and what is sent between processes.
//
// A struct lists its fields once, for both directions, in `describe(Archive&, T&)`. A field that
// the text lacks keeps its default, so adding one needs no migration. An enum is kept by the
// names in `names_of(E)`, and a variant by its alternatives' `tag`s, so neither depends on order.
namespace codec {

// Neither direction builds a tree of values: every start of a task pays for several records, and
// every shim would keep the pages that such a tree had touched.
class Archive {
 public:
  template <class T>
  void operator()(std::string_view key, T& field) {
    if (!enter_member(key)) return;
    transfer(field);
    leave();
  }

  template <class T>
  void operator()(std::string_view key, std::optional<T>& field) {
    if ((is_writing() && !field) || !enter_member(key)) return;
    transfer(field ? *field : field.emplace());
    leave();
  }

  virtual void transfer(
      std::string& text) = 0;  // Any bytes survive, also those that are not UTF-8.
  virtual void transfer(bool& flag) = 0;
  virtual void transfer(std::int64_t& number) = 0;

  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(choose(names_of(value), static_cast<std::size_t>(value)));
    } else if constexpr (std::is_integral_v<T>) {
      auto number = static_cast<std::int64_t>(value);
      transfer(number);
      value = static_cast<T>(number);
    } else {
      open(Shape::object, 0);
      if constexpr (!std::is_empty_v<T>) describe(*this, value);
      close(Shape::object);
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
    items.resize(open(Shape::list, items.size()));
    for (std::size_t index = 0; index < items.size(); ++index) {
      enter_item(index);
      transfer(items[index]);
      leave();
    }
    close(Shape::list);
  }

  template <class T>
  void transfer(std::map<std::string, T>& entries) {
    const std::size_t count = open(Shape::object, entries.size());
    if (is_writing()) {
      for (auto& [key, value] : entries) (*this)(key, value);
    } else {
      for (std::size_t index = 0; index < count; ++index) {
        transfer(entries[std::string(enter_item(index))]);
        leave();
      }
    }
    close(Shape::object);
  }

  template <class... Ts>
  void transfer(std::variant<Ts...>& choice) {
    open(Shape::object, 1);
    if (!is_writing() && !((has_member(Ts::tag) && (choice.template emplace<Ts>(), true)) || ...)) {
      refuse_unknown();
    }
    std::visit([this](auto& chosen) { (*this)(chosen.tag, chosen); }, choice);
    close(Shape::object);
  }

 protected:
  enum class Shape { object, list };

  ~Archive() = default;
  [[noreturn]] static void refuse_unknown();

 private:
  [[nodiscard]] virtual bool is_writing() const = 0;
  // Gives the number of members or items: `size` itself, when writing.
  virtual std::size_t open(Shape shape, std::size_t size) = 0;
  virtual void close(Shape shape) = 0;
  // False if the text lacks it.
  virtual bool enter_member(std::string_view key) = 0;
  // In order. Gives its key, if it is an object's.
  virtual std::string_view enter_item(std::size_t index) = 0;
  virtual void leave() = 0;
  virtual std::size_t choose(std::span<const std::string_view> names, std::size_t index) = 0;

  bool has_member(std::string_view key) { return enter_member(key) && (leave(), true); }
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
