#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A field is one row of data. Reading, checking, defaults, printing, diffing, the JSON Schema and
// the reference all loop over the rows.
namespace jobspec {

enum class Type {
  text,
  integer,
  boolean,
  duration,
  texts,
  integers,
  text_map,
  integer_map,
  texts_map,
  free_form,  // Its keys belong to a driver or a plugin.
  block,
  blocks,
  keyed_blocks,  // As blocks, but JSON has an object keyed by their labels.
};

// What a field does on one host.
enum class Role {
  acts,
  addition,  // It acts, and Nomad does not have it.
  idle,      // It is kept, and a warning says that it does nothing.
  refused,   // A task cannot work without it, and one host cannot give it.
  server,    // Only JSON has it, and no file sets it.
};

// What Nomad's JSON has where the file leaves a field out. Writing that is the same as unset.
enum class Unset { zero, null, default_value };

struct BlockType;

struct Field {
  std::string_view name;
  std::string_view json;  // Empty: only a way to spell something in HCL and TOML.
  Type type = Type::text;
  std::string_view summary;
  const BlockType* block = nullptr;
  Role role = Role::acts;
  Unset unset = Unset::zero;
  // Read like the user's own input. Exceptions by job type follow it: "2 batch=3 sysbatch=3".
  std::string_view default_text;
  std::string_view allowed;  // Words with spaces between them. Empty: any.
  std::int64_t min = 0;
  std::int64_t max = std::numeric_limits<std::int32_t>::max();  // Not for durations.
  std::string_view json_twin;    // JSON keeps some of these blocks under this other name.
  std::string_view json_prefix;  // JSON puts this before the value.
  bool is_label = false;
  bool is_required = false;
  bool is_caseless = false;       // It is read in lower case.
  bool may_be_attribute = false;  // HCL takes `name = {…}` as well as `name {…}`.

  // Clang can evaluate this only if it is defined before its users.
  template <class Value>
  [[nodiscard]] constexpr Field with(Value Field::* member, Value value) const {
    Field changed = *this;
    changed.*member = value;
    return changed;
  }
  [[nodiscard]] constexpr Field idle() const { return with(&Field::role, Role::idle); }
  [[nodiscard]] constexpr Field refused() const { return with(&Field::role, Role::refused); }
  [[nodiscard]] constexpr Field addition() const { return with(&Field::role, Role::addition); }
  [[nodiscard]] constexpr Field nullable() const { return with(&Field::unset, Unset::null); }
  [[nodiscard]] constexpr Field required() const { return with(&Field::is_required, true); }
  [[nodiscard]] constexpr Field caseless() const { return with(&Field::is_caseless, true); }
  [[nodiscard]] constexpr Field or_attribute() const {
    return with(&Field::may_be_attribute, true);
  }
  [[nodiscard]] constexpr Field or_else(std::string_view value) const {
    return with(&Field::default_text, value);
  }
  // A default that even the job as written shows.
  [[nodiscard]] constexpr Field shows(std::string_view value) const {
    return or_else(value).with(&Field::unset, Unset::default_value);
  }
  [[nodiscard]] constexpr Field one_of(std::string_view words) const {
    return with(&Field::allowed, words);
  }
  [[nodiscard]] constexpr Field from(std::int64_t least) const { return with(&Field::min, least); }
  [[nodiscard]] constexpr Field up_to(std::int64_t most) const { return with(&Field::max, most); }
  [[nodiscard]] constexpr Field twin(std::string_view other) const {
    return with(&Field::json_twin, other);
  }
  [[nodiscard]] constexpr Field prefixed(std::string_view prefix) const {
    return with(&Field::json_prefix, prefix);
  }

  [[nodiscard]] constexpr bool is_scalar() const { return type <= Type::duration; }
  [[nodiscard]] constexpr bool is_list() const {
    return type == Type::texts || type == Type::integers;
  }
  [[nodiscard]] constexpr bool is_map() const {
    return type >= Type::text_map && type <= Type::free_form;
  }
  // The type of a list's items or a map's values.
  [[nodiscard]] Type element_type() const;
  [[nodiscard]] std::string_view default_for(std::string_view job_type) const;
  [[nodiscard]] std::vector<std::string> allowed_values() const;
  [[nodiscard]] std::string as_read(std::string_view text) const;
  [[nodiscard]] bool allows(std::string_view text) const;
};

struct BlockType {
  std::string_view name;
  std::span<const Field> fields;

  // By its name in HCL and TOML.
  [[nodiscard]] const Field* find(std::string_view field) const;
  // As find, for a name that the program itself gives. Aborts if there is none.
  [[nodiscard]] const Field& at(std::string_view field) const;
  [[nodiscard]] const Field* label() const;
};

// The words in which the tables are written.
namespace rows {

using Text = std::string_view;

constexpr Field typed(Type type, Text name, Text json, Text summary) {
  return {.name = name, .json = json, .type = type, .summary = summary};
}
constexpr Field text(Text name, Text json, Text summary = {}) {
  return typed(Type::text, name, json, summary);
}
constexpr Field integer(Text name, Text json, Text summary = {}) {
  return typed(Type::integer, name, json, summary);
}
constexpr Field boolean(Text name, Text json, Text summary = {}) {
  return typed(Type::boolean, name, json, summary);
}
constexpr Field duration(Text name, Text json, Text summary = {}) {
  return typed(Type::duration, name, json, summary);
}
constexpr Field texts(Text name, Text json, Text summary = {}) {
  return typed(Type::texts, name, json, summary);
}
constexpr Field text_map(Text name, Text json, Text summary = {}) {
  return typed(Type::text_map, name, json, summary);
}
constexpr Field free_form(Text name, Text json, Text summary = {}) {
  return typed(Type::free_form, name, json, summary);
}
constexpr Field label(Text json) { return {.name = "name", .json = json, .is_label = true}; }
constexpr Field block(Text name, Text json, const BlockType& type, Text summary = {}) {
  return {.name = name, .json = json, .type = Type::block, .summary = summary, .block = &type};
}
constexpr Field blocks(Text name, Text json, const BlockType& type, Text summary = {}) {
  return {.name = name, .json = json, .type = Type::blocks, .summary = summary, .block = &type};
}
constexpr Field keyed_blocks(Text name, Text json, const BlockType& type, Text summary = {}) {
  Field field = blocks(name, json, type, summary);
  field.type = Type::keyed_blocks;
  return field;
}
constexpr Field server(Text json, Type type = Type::text, Unset unset = Unset::null) {
  return {.name = json, .json = json, .type = type, .role = Role::server, .unset = unset};
}

template <std::size_t count>
constexpr std::array<Field, count> all_nullable(std::array<Field, count> fields) {
  for (Field& field : fields) {
    if (field.unset == Unset::zero) field.unset = Unset::null;
  }
  return fields;
}

}  // namespace rows
}  // namespace jobspec
