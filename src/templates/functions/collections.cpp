// Lists, maps, and the scratch pad.
#include <algorithm>

#include "jobspec/support/search.hpp"
#include "templates/format.hpp"
#include "templates/function.hpp"

namespace templates {
namespace {

// A string holds its substrings.
bool holds(const Value& whole, const Value& part) {
  if (whole.is_text()) {
    return part.is_text() && jobspec::find_text(whole.text(), part.text()) != std::string::npos;
  }
  return whole.is(Value::Kind::list) &&
         std::ranges::any_of(whole.list(), [&](const Value& item) { return is_same(item, part); });
}

Value contains(const Call& call) { return holds(call[1], call[0]); }

std::size_t count_held(const Call& call) {
  call.session.spend(call[0].list().size() * call[1].weight());
  return std::ranges::count_if(call[0].list(),
                               [&](const Value& part) { return holds(call[1], part); });
}

bool holds_all(const Call& call) { return count_held(call) == call[0].list().size(); }

Map map_of(const Value& value) {
  if (value.is(Value::Kind::nil)) return {};
  return {value.object().entries.begin(), value.object().entries.end()};
}

Map merged(Map map, const Value& other, bool overrides) {
  for (const auto& [key, value] : map_of(other)) {
    Value& held = map[key];
    if (held.is_map() && value.is_map()) {
      held = merged(map_of(held), value, overrides);
    } else if (overrides || !held.is_true()) {
      held = value;
    }
  }
  return map;
}

template <bool overrides>
Value merge_maps(const Call& call) {
  Map map;
  for (const Value& other : call.arguments) map = merged(std::move(map), other, overrides);
  return map;
}

// Turns keys with slashes into maps within maps.
Value exploded(const Map& flat, int depth = 0) {
  check_nesting(depth);
  Map result;
  std::map<std::string, Map> folders;
  for (const auto& [path, value] : flat) {
    const std::size_t slash = path.find('/');
    if (slash == std::string::npos) {
      result[path] = value;
    } else {
      folders[path.substr(0, slash)][path.substr(slash + 1)] = value;
    }
  }
  for (const auto& [name, inner] : folders) {
    if (!result.emplace(name, exploded(inner, depth + 1)).second) {
      throw Failure("a key has both a value and keys under it");
    }
  }
  return result;
}

const Value& pair_field(const Value& pair, std::string_view name) {
  if (const Value* field = pair.object().find(name)) return *field;
  throw Failure("expected the result of ls or tree");
}

Value explode_pairs(const Call& call) {
  Map flat;
  for (const Value& pair : call[0].list()) {
    flat[pair_field(pair, "Key").text()] = pair_field(pair, "Value");
  }
  return exploded(flat);
}

Value group_by_folder(const Call& call) {
  std::map<std::string, Map> folders;
  for (const Value& pair : call[0].list()) {
    const std::string& path = pair_field(pair, "Key").text();
    const std::size_t slash = path.find('/');
    if (slash == std::string::npos) continue;
    const std::string key = path.substr(slash + 1);
    folders[path.substr(0, slash)][key] = record(
        "KeyPair",
        {{"Path", pair_field(pair, "Path")}, {"Key", key}, {"Value", pair_field(pair, "Value")}});
  }
  return Map(folders.begin(), folders.end());
}

Value inserted(const Call& call, bool at_front) {
  List items = call[0].list();
  items.insert(at_front ? items.begin() : items.end(), call[1]);
  return items;
}

Value concatenate(const Call& call) {
  List items;
  for (const Value& list : call.arguments) {
    items.insert(items.end(), list.list().begin(), list.list().end());
  }
  return items;
}

template <class Keeps>
Value filtered(const Value& list, const Keeps& keeps) {
  List kept;
  for (const Value& item : list.list()) {
    if (keeps(item, kept)) kept.push_back(item);
  }
  return kept;
}

bool is_absent(const Call& call, const Value& item, std::span<const Value> others) {
  call.session.spend(others.size() * item.weight());
  return std::ranges::none_of(others, [&](const Value& other) { return is_same(item, other); });
}

Value unique_items(const Call& call) {
  return filtered(call[0],
                  [&](const Value& item, const List& kept) { return is_absent(call, item, kept); });
}

Value without_items(const Call& call) {
  return filtered(call[0], [&](const Value& item, const List&) {
    return is_absent(call, item, std::span(call.arguments).subspan(1));
  });
}

Value compact_items(const Call& call) {
  return filtered(call[0], [](const Value& item, const List&) { return item.is_true(); });
}

Value first_item(const Call& call) { return call[0].is_true() ? call[0].list().front() : Value(); }
Value last_item(const Call& call) { return call[0].is_true() ? call[0].list().back() : Value(); }

template <int from_front, int from_back>
Value shortened(const Call& call) {
  const List& items = call[0].list();
  return items.empty() ? items : List(items.begin() + from_front, items.end() - from_back);
}

Value sorted_texts(const Call& call) {
  jobspec::Strings texts;
  for (const Value& item : call[0].list()) texts.push_back(printed(item));
  std::ranges::sort(texts);
  return texts;
}

Value make_map(const Call& call) {
  Map map;
  for (std::size_t at = 0; at < call.size(); at += 2) {
    map[printed(call[at])] = at + 1 < call.size() ? call[at + 1] : "";
  }
  return map;
}

Value keys_of(const Call& call) {
  List keys;
  for (const Value& map : call.arguments) {
    for (const auto& entry : map.object().entries) keys.emplace_back(entry.first);
  }
  return keys;
}

Value values_of(const Value& map) {
  List values;
  for (const auto& entry : map_of(map)) values.push_back(entry.second);
  return values;
}

Value entry_or_blank(const Call& call) {
  const Value* entry = call[0].object().find(call.text(1));
  return entry != nullptr ? *entry : "";
}

Value first_true(const Call& call) {
  const auto found = std::ranges::find_if(call.arguments, &Value::is_true);
  return found != call.arguments.end() ? *found : Value();
}

Value given_or_default(const Call& call) {
  return call.size() > 1 && call[1].is_true() ? call[1] : call[0];
}

Value scratch_get(const Call& call) {
  const auto found = call.session.scratch.find(call.text(0));
  return found != call.session.scratch.end() ? found->second : Value();
}

template <bool overwrites>
Value scratch_set(const Call& call) {
  if (overwrites || !call.session.scratch.contains(call.text(0))) {
    call.session.scratch[call.text(0)] = call[1];
  }
  return "";
}

template <bool overwrites>
Value scratch_map_set(const Call& call) {
  Value& held = call.session.scratch[call.text(0)];
  call.session.spend(held.weight());
  Map map = map_of(held);
  if (overwrites || !map.contains(call.text(1))) map[call.text(1)] = call[2];
  held = map;
  return "";
}

constexpr Function collection_helpers[] = {
    {"contains", 2, 2, contains},
    {"in", 2, 2, [](const Call& call) -> Value { return holds(call[0], call[1]); }},
    {"containsAll", 2, 2, [](const Call& call) -> Value { return holds_all(call); }},
    {"containsNotAll", 2, 2, [](const Call& call) -> Value { return !holds_all(call); }},
    {"containsAny", 2, 2, [](const Call& call) -> Value { return count_held(call) > 0; }},
    {"containsNone", 2, 2, [](const Call& call) -> Value { return count_held(call) == 0; }},
    {"explode", 1, 1, explode_pairs},
    {"explodeMap", 1, 1, [](const Call& call) { return exploded(map_of(call[0])); }},
    {"byKey", 1, 1, group_by_folder},
    {"mergeMap", 2, 2, merge_maps<false>},
    {"mergeMapWithOverride", 2, 2, merge_maps<true>},
    {"scratch.Get", 1, 1, scratch_get, true},
    {"scratch.Key", 1, 1,
     [](const Call& call) -> Value { return call.session.scratch.contains(call.text(0)); }},
    {"scratch.Set", 2, 2, scratch_set<true>},
    {"scratch.SetX", 2, 2, scratch_set<false>},
    {"scratch.MapSet", 3, 3, scratch_map_set<true>},
    {"scratch.MapSetX", 3, 3, scratch_map_set<false>},
    {"scratch.MapValues", 1, 1, [](const Call& call) { return values_of(scratch_get(call)); }},
    {"sprig_list", 0, many, [](const Call& call) -> Value { return call.arguments; }},
    {"sprig_append", 2, 2, [](const Call& call) { return inserted(call, false); }},
    {"sprig_prepend", 2, 2, [](const Call& call) { return inserted(call, true); }},
    {"sprig_concat", 0, many, concatenate},
    {"sprig_first", 1, 1, first_item, true},
    {"sprig_last", 1, 1, last_item, true},
    {"sprig_rest", 1, 1, shortened<1, 0>},
    {"sprig_initial", 1, 1, shortened<0, 1>},
    {"sprig_reverse", 1, 1,
     [](const Call& call) -> Value {
       return List(call[0].list().rbegin(), call[0].list().rend());
     }},
    {"sprig_uniq", 1, 1, unique_items},
    {"sprig_without", 1, many, without_items},
    {"sprig_compact", 1, 1, compact_items},
    {"sprig_has", 2, 2, contains},
    {"sprig_sortAlpha", 1, 1, sorted_texts},
    {"sprig_dict", 0, many, make_map},
    {"sprig_get", 2, 2, entry_or_blank, true},
    {"sprig_hasKey", 2, 2,
     [](const Call& call) -> Value { return call[0].object().find(call.text(1)) != nullptr; },
     true},
    {"sprig_keys", 1, many, keys_of},
    {"sprig_values", 1, 1, [](const Call& call) { return values_of(call[0]); }},
    {"sprig_default", 1, 2, given_or_default, true},
    {"sprig_coalesce", 0, many, first_true, true},
    {"sprig_empty", 1, 1, [](const Call& call) -> Value { return !call[0].is_true(); }, true},
    {"sprig_ternary", 3, 3, [](const Call& call) { return call[call[2].boolean() ? 0 : 1]; }, true},
};

}  // namespace

Functions collection_functions() { return collection_helpers; }

}  // namespace templates
