#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/hcl/operators.hpp"

namespace hcl {
namespace {

struct ValueOrder {
  bool operator()(const Value& a, const Value& b) const { return compare(a, b) < 0; }
};

bool all_are(const Items& values, Value::Kind kind) {
  return std::all_of(values.begin(), values.end(),
                     [kind](const Value& value) { return value.is(kind); });
}

const Items& ordered_items(const Call& call, std::size_t index) {
  if (call.value(index).is(Value::Kind::set)) throw ArgumentError(index, "a set has no order");
  return call.items(index);
}

// An object's parts make a tuple, and a map's a list.
Value sequence_like(const Value& mapping, Items items) {
  return mapping.is(Value::Kind::map) ? Value::list(std::move(items))
                                      : Value::tuple(std::move(items));
}

Value call_chunklist(const Call& call) {
  const Items items = call.uniform_items(0);
  const std::size_t size = call.count(1) > 0 ? call.count(1) : items.size();
  Items chunks;
  Items chunk;
  for (const Value& item : items) {
    chunk.push_back(item);
    if (chunk.size() == size || &item == &items.back()) {
      chunks.push_back(Value::list(std::exchange(chunk, {})));
    }
  }
  return Value::list(std::move(chunks));
}

Value call_coalesce(const Call& call) {
  for (const Value& value : unify(call.values())) {
    if (!value.is_null()) return value;
  }
  throw ValueError("every argument is null");
}

Value call_coalescelist(const Call& call) {
  for (std::size_t index = 0; index < call.size(); ++index) {
    if (!ordered_items(call, index).empty()) return call.value(index);
  }
  throw ValueError("every list is empty");
}

Value call_compact(const Call& call) {
  Items kept;
  for (const Value& item : call.items(0)) {
    std::string text = item.is_null() ? "" : to_string(item);
    if (!text.empty()) kept.push_back(Value::string(std::move(text)));
  }
  return Value::list(std::move(kept));
}

Value call_concat(const Call& call) {
  Items all;
  for (std::size_t index = 0; index < call.size(); ++index) {
    const Items& items = ordered_items(call, index);
    all.insert(all.end(), items.begin(), items.end());
  }
  if (!all_are(call.values(), Value::Kind::list)) return Value::tuple(std::move(all));
  try {
    return Value::list(unify(all));
  } catch (const ValueError&) {
    call.budget().spend(cost::mistake);
    return Value::tuple(std::move(all));
  }
}

Value call_contains(const Call& call) {
  const Items& items = call.items(0);
  const Value& wanted = call.value(1);
  if (wanted.is_null()) throw ArgumentError(1, "it cannot be null");
  call.budget().spend(std::min(call.value(0).size(), items.size() * wanted.size()) / 2);
  return Value::boolean(std::any_of(items.begin(), items.end(),
                                    [&](const Value& item) { return compare(item, wanted) == 0; }));
}

Value call_distinct(const Call& call) {
  std::set<Value, ValueOrder> seen;
  Items kept;
  for (const Value& item : call.uniform_items(0)) {
    if (seen.insert(item).second) kept.push_back(item);
  }
  return Value::list(std::move(kept));
}

Value call_element(const Call& call) {
  call.budget().spend(call.value(1).size());
  const Items& items = ordered_items(call, 0);
  if (items.empty()) throw ArgumentError(0, "the list is empty");
  const long long size = std::ssize(items);
  return items[static_cast<std::size_t>((call.integer(1) % size + size) % size)];
}

void flatten_into(Items& flat, const Items& items) {
  for (const Value& item : items) {
    if (item.is_sequence()) {
      flatten_into(flat, item.items());
    } else {
      flat.push_back(item);
    }
  }
}

Value call_flatten(const Call& call) {
  Items flat;
  flatten_into(flat, call.items(0));
  return Value::tuple(std::move(flat));
}

Value call_index(const Call& call) {
  call.budget().spend(call.value(1).size());
  if (call.value(0).is(Value::Kind::object)) throw_mismatch("a list or a map", call.value(0));
  if (call.value(0).is_sequence() && !call.value(1).is(Value::Kind::number)) {
    throw ArgumentError(1, "it takes a position, and does not search for a value");
  }
  return apply_index(call.value(0), call.value(1));
}

Value call_keys(const Call& call) {
  Items keys;
  for (const auto& entry : call.entries(0)) keys.push_back(Value::string(entry.first));
  return sequence_like(call.value(0), std::move(keys));
}

Value call_values(const Call& call) {
  Items values;
  for (const auto& entry : call.entries(0)) values.push_back(entry.second);
  return sequence_like(call.value(0), std::move(values));
}

Value call_length(const Call& call) {
  const Value& value = call.value(0);
  if (value.is(Value::Kind::string)) throw ArgumentError(0, "for a string, use strlen()");
  if (value.is(Value::Kind::object)) throw ArgumentError(0, "for an object, use length(keys(x))");
  const std::size_t size = value.is_mapping() ? value.entries().size() : call.items(0).size();
  return Value::number(static_cast<Number>(size));
}

Value call_lookup(const Call& call) {
  if (call.value(2).is_null()) throw ArgumentError(2, "it cannot be null: use try(map[key], null)");
  call.budget().spend(call.value(1).size());
  const Entries& entries = call.entries(0);
  if (const auto found = entries.find(call.string(1)); found != entries.end()) return found->second;
  // The default takes the type of a map's values.
  if (call.value(0).is(Value::Kind::map) && !entries.empty()) {
    const Value& sample = entries.begin()->second;
    call.budget().spend(call.value(2).size());
    if (!sample.is_sequence() && !sample.is_mapping())
      return convert(call.value(2), {sample.kind()});
  }
  return call.value(2);
}

Value call_merge(const Call& call) {
  Entries merged;
  for (std::size_t index = 0; index < call.size(); ++index) {
    if (call.value(index).is_null()) continue;
    for (const auto& [key, value] : call.entries(index)) merged.insert_or_assign(key, value);
  }
  const bool is_map = call.size() > 0 && all_are(call.values(), Value::Kind::map);
  return Value::mapping(is_map ? Value::Kind::map : Value::Kind::object, std::move(merged));
}

// The arguments, as sets of one type.
Items sets_of(const Call& call) {
  Items sets;
  for (std::size_t index = 0; index < call.size(); ++index) {
    sets.push_back(Value::sequence(Value::Kind::set, call.uniform_items(index)));
  }
  return unify(std::move(sets));
}

Value call_setintersection(const Call& call) {
  const Items sets = sets_of(call);
  Items common = sets.front().items();
  for (const Value& set : sets) {
    std::erase_if(common, [&](const Value& item) {
      return !std::binary_search(set.items().begin(), set.items().end(), item, ValueOrder());
    });
  }
  return Value::sequence(Value::Kind::set, std::move(common));
}

Value call_setunion(const Call& call) {
  Items all;
  for (const Value& set : sets_of(call))
    all.insert(all.end(), set.items().begin(), set.items().end());
  return Value::sequence(Value::Kind::set, std::move(all));
}

Value call_setproduct(const Call& call) {
  std::vector<Items> factors;
  std::size_t count = 1;
  bool has_set = false;
  for (std::size_t index = 0; index < call.size(); ++index) {
    factors.push_back(call.uniform_items(index));
    has_set = has_set || call.value(index).is(Value::Kind::set);
    count = std::min(count * factors.back().size(), max_value_size);
  }
  require_value_size(count * (factors.size() + 1) * cost::item);
  Items rows;
  for (std::size_t number = 0; number < count; ++number) {
    Items row(factors.size());
    std::size_t rest = number;
    for (std::size_t column = factors.size(); column-- > 0; rest /= factors[column].size()) {
      row[column] = factors[column][rest % factors[column].size()];
    }
    rows.push_back(Value::tuple(std::move(row)));
  }
  return Value::sequence(has_set ? Value::Kind::set : Value::Kind::list, std::move(rows));
}

Value call_slice(const Call& call) {
  const Items& items = ordered_items(call, 0);
  if (call.count(2) > items.size()) {
    throw ArgumentError(2, fmt::format("the list has only {} items", items.size()));
  }
  if (call.count(1) > call.count(2)) throw ArgumentError(1, "the start is after the end");
  return Value::sequence(call.value(0).kind(),
                         Items(items.begin() + call.integer(1), items.begin() + call.integer(2)));
}

Value call_sort(const Call& call) {
  std::vector<std::string> texts = call.strings(0);
  std::sort(texts.begin(), texts.end());
  Items items;
  std::transform(texts.begin(), texts.end(), std::back_inserter(items), Value::string);
  return Value::list(std::move(items));
}

Value call_zipmap(const Call& call) {
  const std::vector<std::string> keys = call.strings(0);
  const Items& values = ordered_items(call, 1);
  if (keys.size() != values.size()) {
    throw ValueError(fmt::format("there are {} keys for {} values", keys.size(), values.size()));
  }
  Entries entries;
  for (std::size_t index = 0; index < keys.size(); ++index) entries[keys[index]] = values[index];
  const bool is_map = call.value(1).is(Value::Kind::list);
  return Value::mapping(is_map ? Value::Kind::map : Value::Kind::object, std::move(entries));
}

}  // namespace

std::span<const Function> collection_functions() {
  static constexpr Function functions[] = {
      {"chunklist", 2, 2, call_chunklist},
      {"coalesce", 1, any_number, call_coalesce},
      {"coalescelist", 1, any_number, call_coalescelist, Charge::own_account},
      {"compact", 1, 1, call_compact},
      {"concat", 1, any_number, call_concat},
      {"contains", 2, 2, call_contains, Charge::own_account},
      {"distinct", 1, 1, call_distinct},
      {"element", 2, 2, call_element, Charge::own_account},
      {"flatten", 1, 1, call_flatten},
      {"index", 2, 2, call_index, Charge::own_account},
      {"keys", 1, 1, call_keys},
      {"length", 1, 1, call_length, Charge::own_account},
      {"lookup", 3, 3, call_lookup, Charge::own_account},
      {"merge", 0, any_number, call_merge},
      {"setintersection", 1, any_number, call_setintersection},
      {"setproduct", 2, any_number, call_setproduct},
      {"setunion", 1, any_number, call_setunion},
      {"slice", 3, 3, call_slice},
      {"sort", 1, 1, call_sort},
      {"values", 1, 1, call_values},
      {"zipmap", 2, 2, call_zipmap},
  };
  return functions;
}

}  // namespace hcl
