#include "jobspec/hcl/convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "jobspec/hcl/limits.hpp"

namespace hcl {
namespace {

Value convert_part(const Value& value, const Type& type, std::string_view key) {
  try {
    return convert(value, type);
  } catch (const ValueError& error) {
    throw ValueError(fmt::format("at {}: {}", key, error.what()));
  }
}

bool has_any(const Type& type) {
  return !type.kind || std::any_of(type.elements.begin(), type.elements.end(), has_any);
}

Value convert_sequence(const Value& value, Value::Kind kind, const Type& type) {
  if (!value.is_sequence()) throw_mismatch(describe(kind), value);
  const bool is_tuple = kind == Value::Kind::tuple;
  if (is_tuple && value.items().size() != type.elements.size()) {
    throw ValueError(
        fmt::format("expected {} items, found {}", type.elements.size(), value.items().size()));
  }
  Items items;
  for (const Value& item : value.items()) {
    const std::size_t index = items.size();
    items.push_back(
        convert_part(item, type.elements[is_tuple ? index : 0], "item " + std::to_string(index)));
  }
  if (!is_tuple && !items.empty() && has_any(type)) items = unify(std::move(items));
  return Value::sequence(kind, std::move(items));
}

Value convert_map(const Value& value, const Type& type) {
  if (!value.is_mapping()) throw_mismatch("a map", value);
  Items items;
  for (const auto& [key, item] : value.entries()) {
    items.push_back(convert_part(item, type.elements[0], quote(key)));
  }
  if (!items.empty() && has_any(type)) items = unify(std::move(items));
  Entries entries;
  for (const auto& entry : value.entries()) entries.emplace(entry.first, items[entries.size()]);
  return Value::mapping(Value::Kind::map, std::move(entries));
}

Value convert_object(const Value& value, const Type& type) {
  if (!value.is_mapping()) throw_mismatch("an object", value);
  Entries entries;
  for (std::size_t index = 0; index < type.names.size(); ++index) {
    const std::string& name = type.names[index];
    const auto found = value.entries().find(name);
    if (found == value.entries().end()) {
      throw ValueError(fmt::format("the attribute {} is missing", quote(name)));
    }
    entries.emplace(name, convert_part(found->second, type.elements[index], quote(name)));
  }
  return Value::object(std::move(entries));
}

// Unifying changes values where they lie, so that a collection's elements can be pooled.
using Places = std::vector<Value*>;

void unify_places(Places places);

bool any_is(const Places& places, Value::Kind kind) {
  return std::any_of(places.begin(), places.end(),
                     [kind](const Value* value) { return value->is(kind); });
}

Items elements_of(const Value& collection) {
  if (collection.is_sequence()) return collection.items();
  Items elements;
  for (const auto& entry : collection.entries()) elements.push_back(entry.second);
  return elements;
}

Value with_elements(const Value& collection, Value::Kind kind, Items elements) {
  if (collection.is_sequence()) return Value::sequence(kind, std::move(elements));
  Entries entries = collection.entries();
  auto element = elements.begin();
  for (auto& entry : entries) entry.second = std::move(*element++);
  return Value::mapping(kind, std::move(entries));
}

bool same_shape(const Value& a, const Value& b) {
  if (a.kind() != b.kind()) return false;
  if (a.is(Value::Kind::tuple)) return a.items().size() == b.items().size();
  return a.is(Value::Kind::object) &&
         std::equal(a.entries().begin(), a.entries().end(), b.entries().begin(), b.entries().end(),
                    [](const auto& x, const auto& y) { return x.first == y.first; });
}

Value::Kind pooled_kind(const Places& places) {
  if (places.front()->is_mapping()) return Value::Kind::map;
  const bool is_set = any_is(places, Value::Kind::set) && !any_is(places, Value::Kind::list);
  return is_set ? Value::Kind::set : Value::Kind::list;
}

// Tuples or objects of one shape unify position by position. Others become lists or maps.
void unify_collections(const Places& places) {
  const Value first = *places.front();
  const bool by_position = std::all_of(
      places.begin(), places.end(), [&](const Value* value) { return same_shape(first, *value); });
  std::vector<Items> rows;
  rows.reserve(places.size());
  for (const Value* value : places) rows.push_back(elements_of(*value));

  std::vector<Places> pools(by_position ? rows.front().size() : 1);
  for (Items& row : rows) {
    for (std::size_t index = 0; index < row.size(); ++index) {
      pools[by_position ? index : 0].push_back(&row[index]);
    }
  }
  for (Places& pool : pools) unify_places(std::move(pool));

  const Value::Kind kind = by_position ? first.kind() : pooled_kind(places);
  for (std::size_t index = 0; index < places.size(); ++index) {
    *places[index] = with_elements(*places[index], kind, std::move(rows[index]));
  }
}

void unify_places(Places places) {
  std::erase_if(places, [](const Value* value) { return value->is_null(); });
  if (places.size() < 2) return;
  const Value first = *places.front();
  const bool is_collection = first.is_sequence() || first.is_mapping();
  const bool to_strings = any_is(places, Value::Kind::string);
  for (Value* value : places) {
    const bool is_alike =
        value->is_sequence() == first.is_sequence() && value->is_mapping() == first.is_mapping();
    if (!is_alike || (!is_collection && !to_strings && value->kind() != first.kind())) {
      throw ValueError(fmt::format("{} and {} have no type in common", describe(first.kind()),
                                   describe(value->kind())));
    }
    if (!is_collection && to_strings) *value = convert(*value, {Value::Kind::string});
  }
  if (is_collection) unify_collections(places);
}

}  // namespace

bool to_boolean(const Value& value) {
  if (value.is(Value::Kind::boolean)) return value.as_boolean();
  if (value.is(Value::Kind::string)) {
    const std::string& text = value.as_string();
    if (text == "true" || text == "1") return true;
    if (text == "false" || text == "0") return false;
  }
  throw_mismatch("a bool (true or false)", value);
}

Number to_number(const Value& value) {
  if (value.is(Value::Kind::number)) return value.as_number();
  if (value.is(Value::Kind::string)) {
    if (const std::optional<Number> number = parse_number(value.as_string())) return *number;
  }
  throw_mismatch("a number", value);
}

long long to_integer(const Value& value) {
  const Number number = to_number(value);
  if (!is_whole(number)) throw_mismatch("a whole number", value);
  if (std::fabs(number) > largest_exact_integer / 2) throw_mismatch("a smaller number", value);
  return static_cast<long long>(number);
}

std::string to_string(const Value& value) {
  if (value.is(Value::Kind::string)) return value.as_string();
  if (value.is(Value::Kind::number)) return format_number(value.as_number());
  if (value.is(Value::Kind::boolean)) return value.as_boolean() ? "true" : "false";
  throw_mismatch("a string", value);
}

Value convert(const Value& value, const Type& type) {
  if (!type.kind || value.is_null() || value.is_invalid()) return value;
  switch (*type.kind) {
    case Value::Kind::boolean: return Value::boolean(to_boolean(value));
    case Value::Kind::number: return Value::number(to_number(value));
    case Value::Kind::string:
      return value.is(Value::Kind::string) ? value : Value::string(to_string(value));
    case Value::Kind::tuple:
    case Value::Kind::list:
    case Value::Kind::set: return convert_sequence(value, *type.kind, type);
    case Value::Kind::map: return convert_map(value, type);
    case Value::Kind::object: return convert_object(value, type);
    case Value::Kind::null:
    case Value::Kind::invalid: break;
  }
  return value;
}

Items unify(Items values) {
  Places places;
  std::size_t size = 0;
  for (Value& value : values) {
    places.push_back(&value);
    size += value.size();
  }
  require_value_size(size);
  unify_places(std::move(places));
  return values;
}

void throw_mismatch(std::string_view wanted, const Value& found) {
  std::string shown(describe(found.kind()));
  if (found.is(Value::Kind::string)) shown = "the string " + quote(found.as_string());
  if (found.is(Value::Kind::number)) shown = "the number " + format_number(found.as_number());
  throw ValueError(fmt::format("expected {}, found {}", wanted, shown));
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 120;
  return fmt::format("\"{}{}\"", text.substr(0, longest), text.size() > longest ? "..." : "");
}

}  // namespace hcl
