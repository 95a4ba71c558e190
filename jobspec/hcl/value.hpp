#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "jobspec/hcl/number.hpp"

namespace hcl {

class Value;
using Items = std::vector<Value>;
using Entries = std::map<std::string, Value, std::less<>>;

// A value does not suit what was asked of it. The evaluator adds the place.
struct ValueError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Immutable, and cheap to copy. Making one that is too large or too deep throws LimitExceeded.
class Value {
 public:
  enum class Kind : std::uint8_t {
    null,
    boolean,
    number,
    string,
    tuple,
    list,
    set,
    object,
    map,
    invalid,  // Stands in for a mistake, so that evaluation goes on to find the others.
  };

  Value() = default;
  [[nodiscard]] static Value invalid();
  [[nodiscard]] static Value boolean(bool truth);
  [[nodiscard]] static Value number(Number number);
  [[nodiscard]] static Value string(std::string text);

  // A collection that would hold an invalid value is invalid. A set sorts itself.
  [[nodiscard]] static Value sequence(Kind kind, Items items);
  [[nodiscard]] static Value mapping(Kind kind, Entries entries);
  [[nodiscard]] static Value tuple(Items items);
  [[nodiscard]] static Value list(Items items);
  [[nodiscard]] static Value object(Entries entries);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  [[nodiscard]] bool is_null() const { return kind_ == Kind::null; }
  [[nodiscard]] bool is_invalid() const { return kind_ == Kind::invalid; }
  [[nodiscard]] bool is_sequence() const { return kind_ >= Kind::tuple && kind_ <= Kind::set; }
  [[nodiscard]] bool is_mapping() const { return kind_ == Kind::object || kind_ == Kind::map; }

  // These do not convert: see convert.hpp.
  [[nodiscard]] bool as_boolean() const;
  [[nodiscard]] Number as_number() const;
  [[nodiscard]] const std::string& as_string() const;
  [[nodiscard]] const Items& items() const;
  [[nodiscard]] const Entries& entries() const;

  // About how many bytes it would take if nothing were shared.
  [[nodiscard]] std::size_t size() const;

 private:
  using Data = std::variant<bool, Number, std::shared_ptr<const std::string>,
                            std::shared_ptr<const Items>, std::shared_ptr<const Entries>>;

  explicit Value(Kind kind) : kind_(kind) {}
  void count(const Value& element, std::size_t key_size);

  Kind kind_ = Kind::null;
  std::uint16_t depth_ = 0;
  std::uint32_t content_size_ = 0;
  Data data_;
};

// Negative, zero or positive. Values of two kinds are never equal.
[[nodiscard]] int compare(const Value& a, const Value& b);

// For messages: "a string", "an object", "null".
[[nodiscard]] std::string_view describe(Value::Kind kind);

}  // namespace hcl
