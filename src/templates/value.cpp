#include "templates/value.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace templates {
namespace {

const Value* find_entry(const Entries& entries, std::string_view key) {
  const auto found = std::ranges::find(entries, key, &Entries::value_type::first);
  return found == entries.end() ? nullptr : &found->second;
}

}  // namespace

void check_bytes(std::size_t bytes) {
  if (bytes > max_bytes) throw Failure(fmt::format("the result is over {} MiB", max_bytes >> 20));
}

void check_count(std::size_t values) { check_bytes(std::min(values, max_bytes) * weight_of_value); }

void check_nesting(int depth) {
  if (depth > max_nesting) throw Failure(fmt::format("nested more than {} deep", max_nesting));
}

Value::Value(std::string text) : weight_(weight_of_value + text.size()) {
  check_bytes(text.size());
  data_ = std::make_shared<const std::string>(std::move(text));
}

Value::Value(List items) {
  for (const Value& item : items) hold(item);
  data_ = std::make_shared<const List>(std::move(items));
}

Value::Value(Object object) {
  for (const auto& [key, value] : object.entries) hold(value, key.size());
  if (object.text) weight_ += object.text->size();
  data_ = std::make_shared<const Object>(std::move(object));
}

Value::Value(const Map& map) : Value(Object{.entries = {map.begin(), map.end()}}) {}

Value::Value(const jobspec::Strings& texts) : Value(List(texts.begin(), texts.end())) {}

Value::Value(const jobspec::StringMap& texts)
    : Value(Object{.entries = {texts.begin(), texts.end()}, .absent = ""}) {}

void Value::hold(const Value& part, std::size_t key_size) {
  weight_ += part.weight_ + key_size;
  depth_ = std::max(depth_, part.depth_ + 1);
  check_bytes(weight_);
  check_nesting(depth_);
}

template <class Type>
const Type& Value::get(std::string_view wanted) const {
  if (const auto* held = std::get_if<Type>(&data_)) return *held;
  throw Failure(fmt::format("expected {}, but got {}", wanted, type_name()));
}

bool Value::is_map() const { return is(Kind::object) && object().struct_name.empty(); }

bool Value::is_text() const { return is(Kind::string) || (is(Kind::object) && object().text); }

bool Value::boolean() const { return get<bool>("a bool"); }

Integer Value::integer() const { return get<Integer>("an integer"); }

double Value::real() const {
  return is(Kind::integer) ? static_cast<double>(integer()) : get<double>("a number");
}

const std::string& Value::text() const {
  if (is(Kind::object)) {
    if (const auto& text = object().text) return *text;
  }
  return *get<std::shared_ptr<const std::string>>("a string");
}

const List& Value::list() const {
  static const List none;
  return is(Kind::nil) ? none : *get<std::shared_ptr<const List>>("a list");
}

const Object& Value::object() const { return *get<std::shared_ptr<const Object>>("a map"); }

bool Value::is_true() const {
  switch (kind()) {
    case Kind::nil: return false;
    case Kind::boolean: return boolean();
    case Kind::integer:
    case Kind::real: return real() != 0;
    case Kind::string: return !text().empty();
    case Kind::list: return !list().empty();
    case Kind::object: return !is_map() || !object().entries.empty();
  }
  return false;
}

std::string_view Value::type_name() const {
  switch (kind()) {
    case Kind::nil: return "nil";
    case Kind::boolean: return "bool";
    case Kind::integer: return "int";
    case Kind::real: return "float64";
    case Kind::string: return "string";
    case Kind::list: return "[]interface {}";
    case Kind::object: return is_map() ? "map[string]interface {}" : object().struct_name;
  }
  return "";
}

const Value* Object::find(std::string_view key) const {
  if (!struct_name.empty()) return find_entry(entries, key);
  const auto found = std::ranges::lower_bound(entries, key, {}, &Entries::value_type::first);
  return found != entries.end() && found->first == key ? &found->second : nullptr;
}

const Value* Object::find_method(std::string_view name) const { return find_entry(methods, name); }

Value record(std::string_view struct_name, Entries fields) {
  return Object{.struct_name = struct_name, .entries = std::move(fields)};
}

bool is_same(const Value& left, const Value& right) {
  if (left.is_text() && right.is_text()) return left.text() == right.text();
  if (left.kind() != right.kind()) return false;
  switch (left.kind()) {
    case Value::Kind::boolean: return left.boolean() == right.boolean();
    case Value::Kind::integer: return left.integer() == right.integer();
    case Value::Kind::real: return left.real() == right.real();
    case Value::Kind::list: return std::ranges::equal(left.list(), right.list(), is_same);
    case Value::Kind::object:
      return std::ranges::equal(
          left.object().entries, right.object().entries, [](const auto& one, const auto& other) {
            return one.first == other.first && is_same(one.second, other.second);
          });
    case Value::Kind::nil:
    case Value::Kind::string: break;
  }
  return true;
}

}  // namespace templates
