#include "jobspec/resolve/settings.hpp"

#include <algorithm>

#include "jobspec/schema/blocks.hpp"
#include "jobspec/support/duration.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {

const Node* Settings::written(std::string_view field) const {
  for (const Block* layer : layers_) {
    const Entry* entry = layer != nullptr ? layer->find(field) : nullptr;
    if (entry != nullptr && entry->value.kind != Node::Kind::invalid) return &entry->value;
  }
  return nullptr;
}

Span Settings::span_of(std::string_view field) const {
  for (const Block* layer : layers_) {
    if (layer != nullptr && layer->has(field)) return layer->span_of(field);
  }
  for (const Block* layer : layers_) {
    if (layer != nullptr) return layer->span;
  }
  return {};
}

std::string_view Settings::scalar(std::string_view field) const {
  const Node* value = written(field);
  if (value != nullptr && !value->text.empty()) return value->text;
  return type_->at(field).default_for(job_type_);
}

std::string Settings::text(std::string_view field) const {
  return type_->at(field).as_read(scalar(field));
}

int Settings::integer(std::string_view field) const {
  using Limits = std::numeric_limits<int>;
  const long long value = parse_integer(scalar(field)).value_or(0);
  return static_cast<int>(std::clamp<long long>(value, Limits::min(), Limits::max()));
}

Duration Settings::duration(std::string_view field) const {
  if (const Node* value = written(field)) return Duration(parse_integer(value->text).value_or(0));
  return parse_duration(scalar(field)).value_or(Duration());
}

Strings Settings::texts(std::string_view field) const {
  Strings all;
  if (const Node* list = written(field)) {
    for (const Node& item : list->items) all.push_back(item.text);
  } else if (const std::string_view only = scalar(field); !only.empty()) {
    all.emplace_back(only);
  }
  return all;
}

StringMap Settings::map(std::string_view field) const {
  StringMap all;
  if (const Node* object = written(field)) {
    for (const Member& member : object->members) all[member.key] = member.value.text;
  }
  return all;
}

int Settings::place_among_allowed(std::string_view field) const {
  const Strings words = type_->at(field).allowed_values();
  const auto found = std::ranges::find(words, text(field));
  return found == words.end() ? 0 : static_cast<int>(found - words.begin());
}

Settings Settings::child(std::string_view field, const Settings* parent) const {
  return {*type_->at(field).block, job_type_, block().child(field),
          parent != nullptr ? parent->block().child(field) : nullptr};
}

std::vector<Settings> Settings::children(std::string_view field) const {
  std::vector<Settings> all;
  for (const Block& each : block().children(field)) all.emplace_back(*each.type, job_type_, &each);
  return all;
}

const Block& Settings::block() const {
  static const Block absent;
  return layers_[0] != nullptr ? *layers_[0] : absent;
}

Settings job_settings(const Block& job) {
  const std::string_view type = job.text("type");
  return {job_block, type.empty() ? job_block.at("type").default_text : type, &job};
}

}  // namespace jobspec
