#include "jobspec/hcl/value.hpp"

#include <algorithm>
#include <cmath>

#include "jobspec/hcl/limits.hpp"

namespace hcl {
namespace {

template <class Scalar>
int compare_scalars(Scalar a, Scalar b) {
  return static_cast<int>(b < a) - static_cast<int>(a < b);
}

int compare_items(const Items& a, const Items& b) {
  for (std::size_t index = 0; index < a.size() && index < b.size(); ++index) {
    if (const int order = compare(a[index], b[index]); order != 0) return order;
  }
  return compare_scalars(a.size(), b.size());
}

int compare_entries(const Entries& a, const Entries& b) {
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end(); ++x, ++y) {
    if (const int order = x->first.compare(y->first); order != 0) return order;
    if (const int order = compare(x->second, y->second); order != 0) return order;
  }
  return compare_scalars(a.size(), b.size());
}

void sort_distinct(Items& items) {
  std::sort(items.begin(), items.end(),
            [](const Value& a, const Value& b) { return compare(a, b) < 0; });
  const auto same = [](const Value& a, const Value& b) { return compare(a, b) == 0; };
  items.erase(std::unique(items.begin(), items.end(), same), items.end());
}

}  // namespace

Value Value::invalid() { return Value(Kind::invalid); }

Value Value::boolean(bool truth) {
  Value value(Kind::boolean);
  value.data_ = truth;
  return value;
}

Value Value::number(Number number) {
  if (std::isnan(number)) throw ValueError("the result is not a number");
  const Number magnitude = std::fabs(number);
  if (std::isfinite(number) && magnitude > largest_number) {
    throw ValueError("the result is too large a number");
  }
  Value value(Kind::number);
  value.data_ = magnitude < 1 / largest_number ? Number{0} : number;
  return value;
}

Value Value::string(std::string text) {
  require_value_size(text.size());
  Value value(Kind::string);
  value.content_size_ = static_cast<std::uint32_t>(text.size());
  value.data_ = std::make_shared<const std::string>(std::move(text));
  return value;
}

Value Value::sequence(Kind kind, Items items) {
  Value value(kind);
  for (const Value& item : items) {
    if (item.is_invalid()) return invalid();
    value.count(item, 0);
  }
  if (kind == Kind::set) sort_distinct(items);
  value.data_ = std::make_shared<const Items>(std::move(items));
  return value;
}

Value Value::mapping(Kind kind, Entries entries) {
  Value value(kind);
  for (const auto& [key, element] : entries) {
    if (element.is_invalid()) return invalid();
    value.count(element, cost::item + key.size());
  }
  value.data_ = std::make_shared<const Entries>(std::move(entries));
  return value;
}

Value Value::tuple(Items items) { return sequence(Kind::tuple, std::move(items)); }
Value Value::list(Items items) { return sequence(Kind::list, std::move(items)); }
Value Value::object(Entries entries) { return mapping(Kind::object, std::move(entries)); }

bool Value::as_boolean() const { return std::get<bool>(data_); }
Number Value::as_number() const { return std::get<Number>(data_); }

const std::string& Value::as_string() const {
  return *std::get<std::shared_ptr<const std::string>>(data_);
}

const Items& Value::items() const { return *std::get<std::shared_ptr<const Items>>(data_); }
const Entries& Value::entries() const { return *std::get<std::shared_ptr<const Entries>>(data_); }

std::size_t Value::size() const { return cost::item + content_size_; }

void Value::count(const Value& element, std::size_t key_size) {
  const std::size_t total = content_size_ + key_size + element.size();
  require_value_size(total);
  content_size_ = static_cast<std::uint32_t>(total);
  depth_ = std::max(depth_, static_cast<std::uint16_t>(element.depth_ + 1));
  require_nesting(depth_);
}

int compare(const Value& a, const Value& b) {
  if (a.kind() != b.kind()) return compare_scalars(a.kind(), b.kind());
  if (a.is(Value::Kind::boolean)) return compare_scalars(a.as_boolean(), b.as_boolean());
  if (a.is(Value::Kind::number)) return compare_scalars(a.as_number(), b.as_number());
  if (a.is(Value::Kind::string)) return a.as_string().compare(b.as_string());
  if (a.is_sequence()) return compare_items(a.items(), b.items());
  if (a.is_mapping()) return compare_entries(a.entries(), b.entries());
  return 0;
}

std::string_view describe(Value::Kind kind) {
  switch (kind) {
    case Value::Kind::null: return "null";
    case Value::Kind::boolean: return "a bool";
    case Value::Kind::number: return "a number";
    case Value::Kind::string: return "a string";
    case Value::Kind::tuple:
    case Value::Kind::list: return "a list";
    case Value::Kind::set: return "a set";
    case Value::Kind::object: return "an object";
    case Value::Kind::map: return "a map";
    case Value::Kind::invalid: break;
  }
  return "a mistake";
}

}  // namespace hcl
