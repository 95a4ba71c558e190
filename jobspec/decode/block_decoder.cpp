#include "jobspec/decode/block_decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobspec/decode/free_form.hpp"
#include "jobspec/decode/suggest.hpp"
#include "jobspec/decode/values.hpp"
#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace {

using Kind = Node::Kind;

bool is_same_key(std::string_view key, std::string_view json) {
  const auto lower = [](unsigned char byte) { return std::tolower(byte); };
  return !key.empty() && std::ranges::equal(key, json, {}, lower, lower);
}

bool has_key_that_needs_quotes(const Node& object) {
  return !std::ranges::all_of(object.members, is_plain_name, &Member::key);
}

// `[job.group]` with `name = "web"`, as against `[job.group.web]`.
bool names_itself(const Node& table) {
  const Node* name = find_member(table, "name");
  return name != nullptr && name->kind != Kind::object;
}

// A name, a reference to one, or one of a few words.
bool holds_name(const Field& field) {
  constexpr std::string_view names[] = {"name", "id", "port", "task", "mode"};
  return !field.allowed.empty() || std::ranges::count(names, field.name) > 0;
}

}  // namespace

void limit_names(Block& block, Diagnostics& diagnostics) {
  for (Entry& entry : block.entries) {
    if (entry.value.text.size() <= max_name_size || !holds_name(*entry.field)) continue;
    diagnostics.push_back({entry.value.span, fmt::format("{} may have at most {} bytes",
                                                         entry.field->name, max_name_size)});
    entry.value = {.kind = Kind::invalid, .span = entry.value.span};
    block.is_damaged = true;
  }
}

Block BlockDecoder::decode(const BlockType& type, const Node& body, const Span& span,
                           const Label* label) {
  Block block{.type = &type, .span = span};
  block.entries.reserve(std::min(body.members.size() + 1, type.fields.size()));
  if (label != nullptr) {
    block.entries.push_back({type.label(),
                             label->span,
                             {.kind = Kind::string, .span = label->span, .text = label->text}});
  }
  for (const Member& member : body.members) decode_member(block, member);

  if (spelling_ == Spelling::toml && type.label() != nullptr && !block.has("name")) {
    report(span, fmt::format("this {} has no name", type.name), R"(add name = "…")");
    block.is_damaged = true;
  }
  if (spelling_ != Spelling::stored) limit_names(block, diagnostics_);
  std::erase_if(block.entries, [&](const Entry& entry) { return means_unset(block, entry); });
  return block;
}

bool BlockDecoder::check_labels(const Member& block, bool wants_label) {
  const std::size_t wanted = wants_label ? 1 : 0;
  if (block.labels.size() < wanted) {
    report(block.key_span, fmt::format("this {} block has no name", block.key),
           fmt::format("give it a label: {} \"NAME\" {{", block.key));
  } else if (block.labels.size() > wanted) {
    report(block.labels[wanted].span,
           fmt::format("a {} block takes {}", block.key,
                       wants_label ? "one label, its name" : "no label"));
  }
  return block.labels.size() == wanted;
}

bool BlockDecoder::is_json() const {
  return spelling_ == Spelling::json || spelling_ == Spelling::inspected ||
         spelling_ == Spelling::stored;
}

const Field* BlockDecoder::field_for(const BlockType& type, std::string_view key) const {
  if (is_json()) {
    const auto found = std::ranges::find_if(type.fields, [&](const Field& field) {
      return is_same_key(key, field.json) || is_same_key(key, field.json_twin);
    });
    return found == type.fields.end() ? nullptr : &*found;
  }
  const Field* field = type.find(key);
  if (field == nullptr || field->role == Role::server) return nullptr;
  return field->is_label && spelling_ == Spelling::hcl ? nullptr : field;
}

// Nomad cannot tell these from a field that is left out, so equal jobs give equal trees.
bool BlockDecoder::means_unset(const Block& block, const Entry& entry) const {
  const Field& field = *entry.field;
  if (field.block != nullptr) return entry.blocks.empty() && entry.value.kind != Kind::invalid;
  if (entry.value.kind == Kind::invalid || field.is_label) return false;
  if (field.unset == Unset::default_value) {
    // Here a splay that is left out is none, not 5s. Only Nomad's JSON prints the two alike.
    if (field.name == "splay" && spelling_ != Spelling::json && spelling_ != Spelling::inspected) {
      return false;
    }
    return entry.value.text == value_from_text(field.type, field.default_text).text;
  }
  if (!is_zero(entry.value)) return false;
  // To a driver, an empty list may clear what the image sets.
  if (!field.is_scalar()) return spelling_ != Spelling::config;
  if (field.unset == Unset::zero) return true;
  return spelling_ == Spelling::inspected &&
         (field.type == Type::text || field.role == Role::idle || block.type == &resources_block);
}

void BlockDecoder::decode_member(Block& block, const Member& member) {
  const Field* field = field_for(*block.type, member.key);
  if (field == nullptr) {
    // Another version of Nomad prints other fields, and an empty one asks for nothing.
    if (is_json() && (member.value.kind == Kind::null ||
                      (spelling_ == Spelling::inspected && is_zero(member.value))))
      return;
    report_unknown(block, member);
    block.is_damaged = true;
    return;
  }
  if (field->role == Role::server && spelling_ != Spelling::stored) return;
  if (member.value.kind == Kind::null) return decode_null(*field, member);

  const bool repeats = field->type == Type::blocks || field->type == Type::keyed_blocks;
  if (!repeats && block.has(field->name)) {
    return report(member.key_span,
                  fmt::format("this {} has its {} already", block.type->name, member.key),
                  field->is_scalar() ? "" : "merge the two");
  }
  Entry& entry = block.entry(field->name);
  if (entry.blocks.empty()) entry.key_span = member.key_span;
  if (member.value.kind == Kind::invalid) {
    entry.value.kind = Kind::invalid;
  } else if (field->is_map()) {
    decode_map(entry, member);
  } else if (field->block == nullptr) {
    decode_plain(entry, member);
  } else if (spelling_ == Spelling::hcl) {
    decode_hcl_block(entry, member);
  } else {
    decode_data_blocks(entry, member);
  }
  if (entry.value.kind == Kind::invalid && !field->is_scalar()) block.is_damaged = true;
}

void BlockDecoder::decode_null(const Field& field, const Member& member) {
  if (spelling_ == Spelling::hcl && field.is_scalar() && field.unset == Unset::zero) {
    report(member.value.span, fmt::format("{} may not be null", member.key),
           "leave it out instead");
  }
}

void BlockDecoder::decode_plain(Entry& entry, const Member& member) {
  const Field& field = *entry.field;
  if (member.is_block) {
    entry.value.kind = Kind::invalid;
    return report(member.key_span, fmt::format("{} is an argument, not a block", member.key),
                  fmt::format("write {} = …", member.key));
  }
  entry.value = decode_value(field.type, member.key, member.value, diagnostics_);
  if (is_json() && entry.value.text.starts_with(field.json_prefix)) {
    entry.value.text.erase(0, field.json_prefix.size());
  }
}

void BlockDecoder::decode_map(Entry& entry, const Member& member) {
  const Field& field = *entry.field;
  const Node& value = member.value;
  entry.value = {.kind = Kind::object, .span = member.key_span};
  if (member.is_block) check_labels(member, false);

  // Only the attribute form can hold a quoted key, so it is taken for that even where Nomad won't.
  if (spelling_ == Spelling::hcl && !member.is_block && !field.may_be_attribute &&
      !has_key_that_needs_quotes(value)) {
    entry.value.kind = Kind::invalid;
    report(member.key_span, fmt::format("{} is a block, not an argument", member.key),
           fmt::format("write {} {{ … }}, without \"=\"", member.key));
  } else if (spelling_ == Spelling::config && value.kind == Kind::list) {
    for (const Node& object : value.items) add_map_members(entry, object);
  } else if (field.type == Type::free_form && value.kind == Kind::object) {
    entry.value.members =
        free_form_members(value, spelling_ == Spelling::toml || member.is_block, diagnostics_);
  } else {
    add_map_members(entry, value);
  }
}

void BlockDecoder::add_map_members(Entry& entry, const Node& object) {
  const std::string_view name = entry.field->name;
  if (object.kind != Kind::object) {
    entry.value.kind = Kind::invalid;
    return report(object.span, fmt::format("{} must be a map of keys to values, not {}", name,
                                           describe(object)));
  }
  for (const Member& pair : object.members) {
    if (pair.is_block) {
      report(pair.key_span, fmt::format("{} holds only key = value lines, and no blocks", name));
      continue;
    }
    const std::size_t reported = diagnostics_.size();
    Node value = decode_value(entry.field->element_type(), fmt::format("{}.{}", name, pair.key),
                              pair.value, diagnostics_);
    if (spelling_ == Spelling::toml && pair.value.kind == Kind::object &&
        diagnostics_.size() > reported) {
      diagnostics_.back().hint = R"(a key with a dot needs quotes, as in "a.b" = "c")";
    }
    entry.value.members.push_back(
        {.key = pair.key, .key_span = pair.key_span, .value = std::move(value)});
  }
}

void BlockDecoder::decode_hcl_block(Entry& entry, const Member& member) {
  const bool wants_label = entry.field->block->label() != nullptr;
  if (!member.is_block) {
    entry.value.kind = Kind::invalid;
    report(member.key_span, fmt::format("{} is a block, not an argument", member.key),
           fmt::format("write {}{} {{ … }}, without \"=\"", member.key,
                       wants_label ? " \"NAME\"" : ""));
    return;
  }
  const bool labels_are_right = check_labels(member, wants_label);
  add_block(entry, member.value, member.key_span,
            wants_label && !member.labels.empty() ? &member.labels.front() : nullptr);
  if (!labels_are_right && !entry.blocks.empty()) entry.blocks.back().is_damaged = true;
}

void BlockDecoder::decode_data_blocks(Entry& entry, const Member& member) {
  const Field& field = *entry.field;
  const Node& value = member.value;
  const bool is_keyed = is_json() ? field.type == Type::keyed_blocks
                                  : field.block->label() != nullptr && !names_itself(value);
  if (value.kind == Kind::list) {
    for (const Node& item : value.items) add_block(entry, item, item.span, nullptr);
  } else if (value.kind == Kind::object && is_keyed) {
    for (const Member& keyed : value.members) {
      const Label label{keyed.key, keyed.key_span};
      add_block(entry, keyed.value, keyed.key_span, is_json() ? nullptr : &label);
      if (is_json() && !entry.blocks.empty() && entry.blocks.back().name().empty()) {
        entry.blocks.back().set("name", keyed.key);
      }
    }
  } else {
    add_block(entry, value, member.key_span, nullptr);
  }
}

void BlockDecoder::add_block(Entry& entry, const Node& body, const Span& span, const Label* label) {
  const Field& field = *entry.field;
  if (body.kind != Kind::object) {
    entry.value.kind = Kind::invalid;
    if (body.kind == Kind::invalid) return;
    const bool is_toml = spelling_ == Spelling::toml;
    report(
        span,
        fmt::format("{} must be {}, not {}",
                    label != nullptr ? fmt::format("{} \"{}\"", field.name, label->text)
                                     : std::string(field.name),
                    is_toml     ? "a table"
                    : is_json() ? "an object"
                                : "a block",
                    describe(body)),
        label != nullptr ? fmt::format("each key of {0} is the name of one {0}", field.name) : "");
  } else if (field.type == Type::block && !entry.blocks.empty()) {
    report(span, fmt::format("there may be only one {}", field.name), "merge the two");
  } else {
    entry.blocks.push_back(decode(*field.block, body, span, label));
  }
}

void BlockDecoder::report_unknown(const Block& block, const Member& member) {
  // Looking for suggestions is slow, and nobody reads this many.
  constexpr std::size_t most_hints = 200;
  const std::string_view noun = member.is_block              ? "block"
                                : spelling_ == Spelling::hcl ? "field"
                                                             : "key";
  report(member.key_span,
         fmt::format("unknown {} \"{}\" in {}", noun, member.key, block.type->name),
         diagnostics_.size() < most_hints ? suggest_field(*block.type, member.key, is_json()) : "");
}

void BlockDecoder::report(const Span& span, std::string message, std::string hint) {
  diagnostics_.push_back({span, std::move(message), std::move(hint)});
}

}  // namespace jobspec
