#include "jobspec/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobspec/print/json.hpp"
#include "jobspec/print/json_text.hpp"
#include "jobspec/resolve/canonical.hpp"
#include "jobspec/schema/blocks.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

// A block reduced to what a diff shows. Two with the same name and key are compared.
struct Outline {
  std::string name;
  std::string key;
  std::multimap<std::string, std::string> fields;
  std::vector<Outline> objects;
  std::vector<Outline> parts;
};

void flatten(const std::string& name, const Node& value, Outline& outline) {
  for (std::size_t index = 0; index < value.items.size(); ++index) {
    flatten(fmt::format("{}[{}]", name, index), value.items[index], outline);
  }
  for (const Member& member : value.members) {
    flatten(name.empty() ? member.key : fmt::format("{}[{}]", name, member.key), member.value,
            outline);
  }
  if (value.kind == Node::Kind::string || !value.text.empty()) {
    outline.fields.emplace(name, value.text);
  }
}

std::string object_name(const Field& field, const Block& block) {
  if (field.type == Type::block) return std::string(field.json);
  if (block.type == &port_block) return block.has("static") ? "Static Port" : "Dynamic Port";
  std::string name;
  for (std::string word : split(field.name, "_")) {
    word.front() = static_cast<char>(std::toupper(word.front()));
    name += word;
  }
  return name;
}

// What tells a repeated block from its siblings. One with nothing of the kind is never "edited".
std::string object_key(const Field& field, const Block& block) {
  if (field.type == Type::block || block.type == &network_block) return {};
  for (const std::string_view identifier : {"name", "destination"}) {
    if (block.has(identifier)) return std::string(block.text(identifier));
  }
  return json_text(to_json(block, JsonDetail::set_fields));
}

void add_value(const Field& field, const Node& value, Outline& outline) {
  const std::string name(field.json);
  if (field.type == Type::free_form) {
    flatten("", with_sorted_keys(value), outline.objects.emplace_back(Outline{.name = name}));
  } else if (field.is_list() && field.name != "args" && field.name != "command") {
    Outline& set = outline.objects.emplace_back(Outline{.name = name});
    for (const Node& item : value.items) set.fields.emplace(name, item.text);
  } else {
    flatten(name, with_sorted_keys(value), outline);
  }
}

bool is_part(const Block& block) { return block.type == &group_block || block.type == &task_block; }

bool is_left_out(const Block& block, const Field& field) {
  if (field.json.empty() || field.role == Role::server) return true;
  // The job's update block shows in each group that it is laid under.
  if (block.type == &job_block) return field.name == "id" || field.name == "update";
  return is_part(block) && field.is_label;
}

Outline outline_of(const Block& block, std::string name, std::string key = {}) {
  Outline outline{.name = std::move(name), .key = std::move(key)};
  for (const Field& field : block.type->fields) {
    if (is_left_out(block, field)) continue;
    const Entry* entry = block.find(field.name);
    if (entry != nullptr && field.block == nullptr) {
      add_value(field, entry->value, outline);
    } else if (field.is_scalar() && field.unset == Unset::zero && field.role != Role::addition) {
      add_value(field, value_from_text(field.type, ""), outline);
    }
    for (const Block& child : block.children(field.name)) {
      if (is_part(child)) {
        outline.parts.push_back(outline_of(child, std::string(child.name())));
      } else {
        outline.objects.push_back(
            outline_of(child, object_name(field, child), object_key(field, child)));
      }
    }
  }
  return outline;
}

// A name that occurs many times is a set, whose values are added or deleted but never edited.
std::vector<FieldDiff> diff_fields(const Outline& before, const Outline& after, bool is_set) {
  std::map<std::pair<std::string_view, std::string_view>, FieldDiff> paired;
  for (const auto& [name, value] : before.fields) {
    paired[{name, is_set ? std::string_view(value) : ""}].before = value;
  }
  for (const auto& [name, value] : after.fields) {
    paired[{name, is_set ? std::string_view(value) : ""}].after = value;
  }
  std::vector<FieldDiff> fields;
  for (auto& [key, field] : paired) {
    field.name = key.first;
    const bool is_new = is_set || !before.fields.contains(field.name);
    const bool is_gone = is_set || !after.fields.contains(field.name);
    if (field.before.empty() && (!field.after.empty() || (is_new && field.name.ends_with(']')))) {
      field.change = Change::added;
    } else if (field.after.empty() &&
               (!field.before.empty() || (is_gone && field.name.ends_with(']')))) {
      field.change = Change::deleted;
    } else if (field.before != field.after) {
      field.change = Change::edited;
    }
    fields.push_back(std::move(field));
  }
  return fields;
}

enum class Context { shown, hidden };

Diff diff_outlines(const Outline* before, const Outline* after, Context context);

std::vector<Diff> diff_lists(const std::vector<Outline>& before, const std::vector<Outline>& after,
                             Context context) {
  using Sides = std::pair<std::vector<const Outline*>, std::vector<const Outline*>>;
  std::map<std::pair<std::string_view, std::string_view>, Sides> paired;
  for (const Outline& each : before) paired[{each.name, each.key}].first.push_back(&each);
  for (const Outline& each : after) paired[{each.name, each.key}].second.push_back(&each);
  std::vector<Diff> diffs;
  for (auto& [key, sides] : paired) {
    const std::size_t count = std::max(sides.first.size(), sides.second.size());
    sides.first.resize(count);
    sides.second.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
      diffs.push_back(diff_outlines(sides.first[index], sides.second[index], context));
    }
  }
  return diffs;
}

Diff diff_outlines(const Outline* before, const Outline* after, Context context) {
  const Outline absent;
  const Outline& from = before != nullptr ? *before : absent;
  const Outline& to = after != nullptr ? *after : absent;
  const Outline& either = after != nullptr ? to : from;
  const bool is_set = context == Context::shown && either.fields.contains(either.name);
  Diff result{.name = either.name,
              .fields = diff_fields(from, to, is_set),
              .objects = diff_lists(from.objects, to.objects, Context::shown),
              .parts = diff_lists(from.parts, to.parts, Context::hidden)};
  const auto is_same = [](const auto& each) { return each.change == Change::none; };
  std::erase_if(result.objects, is_same);
  if (context == Context::hidden) std::erase_if(result.fields, is_same);

  if (before == nullptr || after == nullptr) {
    result.change = before == nullptr ? Change::added : Change::deleted;
  } else if (!result.objects.empty() || !std::ranges::all_of(result.fields, is_same) ||
             !std::ranges::all_of(result.parts, is_same)) {
    result.change = Change::edited;
  }
  return result;
}

}  // namespace

Diff diff(const Job* before, const Job& after) {
  const Outline to = outline_of(canonical(after), after.id);
  if (before == nullptr) return diff_outlines(nullptr, &to, Context::hidden);
  const Outline from = outline_of(canonical(*before), before->id);
  return diff_outlines(&from, &to, Context::hidden);
}

}  // namespace jobspec
