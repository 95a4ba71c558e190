#include "jobspec/support/yaml_events.hpp"

#include <new>

namespace jobspec {
namespace {

const char* yaml_text(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

const yaml_char_t* yaml_bytes(std::string_view text) {
  return reinterpret_cast<const yaml_char_t*>(text.data());
}

}  // namespace

YamlParser::YamlParser(std::string_view text) {
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_input_string(&parser_, yaml_bytes(text), text.size());
}

YamlParser::~YamlParser() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

bool YamlParser::advance() {
  yaml_event_delete(&event_);
  return yaml_parser_parse(&parser_, &event_) != 0;
}

std::string_view YamlParser::problem() const {
  return parser_.problem != nullptr ? parser_.problem : "no memory";
}

std::string YamlParser::anchor() const {
  if (type() == YAML_ALIAS_EVENT) return yaml_text(event_.data.alias.anchor);
  if (type() == YAML_SCALAR_EVENT) return yaml_text(event_.data.scalar.anchor);
  if (type() == YAML_SEQUENCE_START_EVENT) return yaml_text(event_.data.sequence_start.anchor);
  return type() == YAML_MAPPING_START_EVENT ? yaml_text(event_.data.mapping_start.anchor) : "";
}

std::string YamlParser::text() const {
  return {yaml_text(event_.data.scalar.value), event_.data.scalar.length};
}

std::string_view YamlParser::tag() const { return yaml_text(event_.data.scalar.tag); }

YamlEmitter::YamlEmitter(std::size_t limit) : limit_(limit) {
  if (yaml_emitter_initialize(&emitter_) == 0) throw std::bad_alloc();
  const auto collect = [](void* owner, unsigned char* bytes, std::size_t size) noexcept {
    YamlEmitter& self = *static_cast<YamlEmitter*>(owner);
    return self.output_.append(yaml_text(bytes), size).size() <= self.limit_ ? 1 : 0;
  };
  yaml_emitter_set_output(&emitter_, collect, this);
  yaml_emitter_set_unicode(&emitter_, 1);
  emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
  emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
}

YamlEmitter::~YamlEmitter() { yaml_emitter_delete(&emitter_); }

void YamlEmitter::begin_list() {
  emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1,
                                            YAML_BLOCK_SEQUENCE_STYLE));
}

void YamlEmitter::end_list() { emit(yaml_sequence_end_event_initialize(&event_)); }

void YamlEmitter::begin_map() {
  emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE));
}

void YamlEmitter::end_map() { emit(yaml_mapping_end_event_initialize(&event_)); }

void YamlEmitter::scalar(const std::string& text, yaml_scalar_style_t style) {
  emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr, yaml_bytes(text),
                                    static_cast<int>(text.size()), 1, 1, style));
}

std::optional<std::string> YamlEmitter::finish(Ending ending) {
  emit(yaml_document_end_event_initialize(&event_, ending == Ending::marked ? 0 : 1));
  if (has_stopped_ && output_.size() <= limit_) return std::nullopt;
  return std::move(output_);
}

// The library takes over an event that it is handed, whether or not it succeeds.
void YamlEmitter::emit(int is_initialized) {
  if (is_initialized == 0) {
    has_stopped_ = true;
  } else if (has_stopped_) {
    yaml_event_delete(&event_);
  } else {
    has_stopped_ = yaml_emitter_emit(&emitter_, &event_) == 0;
  }
}

}  // namespace jobspec
