#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "jobspec/job.hpp"

namespace templates {

// What is wrong, but not where. It never quotes a value, since any value may be a secret.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct PlacedFailure : std::runtime_error {
  PlacedFailure(std::size_t place, const std::string& cause)
      : std::runtime_error(cause), offset(place) {}
  std::size_t offset;
};

inline constexpr std::size_t max_bytes = std::size_t{16} << 20;  // Of a value, and of the output.
inline constexpr std::size_t weight_of_value = 32;
inline constexpr int max_nesting = 100;

// These throw a Failure past the limits. Call them before building what may be too large.
void check_bytes(std::size_t bytes);
void check_count(std::size_t values);
void check_nesting(int depth);

class Value;
struct Object;
using List = std::vector<Value>;
using Map = std::map<std::string, Value, std::less<>>;
using Entries = std::vector<std::pair<std::string, Value>>;
using Integer = std::int64_t;

// Immutable, and cheap to copy.
class Value {
 public:
  enum class Kind { nil, boolean, integer, real, string, list, object };

  Value() = default;
  Value(bool flag) : data_(flag) {}
  Value(int number) : data_(Integer{number}) {}
  Value(Integer number) : data_(number) {}
  Value(double number) : data_(number) {}
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(List items);
  Value(Object object);
  Value(const Map& map);
  Value(const jobspec::Strings& texts);
  Value(const jobspec::StringMap& texts);

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(data_.index()); }
  [[nodiscard]] bool is(Kind other) const { return kind() == other; }
  [[nodiscard]] bool is_map() const;
  [[nodiscard]] bool is_number() const { return is(Kind::integer) || is(Kind::real); }
  // A string, or an object that stands for one, as the items of a variable do.
  [[nodiscard]] bool is_text() const;

  // Each throws a Failure for a value of another kind.
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] Integer integer() const;
  [[nodiscard]] double real() const;  // Also of an integer.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const List& list() const;  // Nil is an empty list.
  [[nodiscard]] const Object& object() const;

  // As `if` sees it.
  [[nodiscard]] bool is_true() const;
  // As Go names it.
  [[nodiscard]] std::string_view type_name() const;
  // Roughly its bytes, with shared parts counted each time.
  [[nodiscard]] std::size_t weight() const { return weight_; }

 private:
  template <class Type>
  const Type& get(std::string_view wanted) const;
  void hold(const Value& part, std::size_t key_size = 0);

  std::variant<std::monostate, bool, Integer, double, std::shared_ptr<const std::string>,
               std::shared_ptr<const List>, std::shared_ptr<const Object>>
      data_;
  std::size_t weight_ = weight_of_value;
  int depth_ = 0;
};

// A Go map or struct.
struct Object {
  std::string_view struct_name;     // Empty for a map.
  Entries entries;                  // A map's are sorted.
  Entries methods;                  // Reached by name, but not listed, counted or printed.
  std::optional<std::string> text;  // What it prints as, in place of its entries.
  Value absent;                     // What a map gives for a key that it lacks.

  [[nodiscard]] const Value* find(std::string_view key) const;
  [[nodiscard]] const Value* find_method(std::string_view name) const;
};

[[nodiscard]] Value record(std::string_view struct_name, Entries fields);

// Of the same kind and content.
[[nodiscard]] bool is_same(const Value& left, const Value& right);

}  // namespace templates
