#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>

#include "jobspec/support/text.hpp"
#include "templates/characters.hpp"
#include "templates/data/formats.hpp"
#include "templates/format.hpp"
#include "templates/literals.hpp"

namespace templates {
namespace {

// What a scalar without quotes means in YAML 1.1.
Value plain_scalar(const std::string& text) {
  const auto is_among = [word = lower_case(text)](std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
  };
  if (is_among({"", "~", "null"})) return {};
  if (is_among({"y", "yes", "on", "true"})) return true;
  if (is_among({"n", "no", "off", "false"})) return false;
  if (text.find_first_of("0123456789") == std::string::npos) return text;
  if (const auto integer = read_integer(text)) return *integer;
  if (const auto real = read_real(text)) return *real;
  return text;
}

std::string yaml_string(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

class YamlReader {
 public:
  explicit YamlReader(std::string_view text) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text.data()),
                                 text.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Value first_document() {
    advance();
    if (advance() == YAML_STREAM_END_EVENT) return {};
    advance();
    return read(0);
  }

 private:
  yaml_event_type_t advance() {
    check_count(++events_);
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    throw Failure(
        fmt::format("the text is not YAML, from line {} on", parser_.problem_mark.line + 1));
  }

  Value read(int depth) {
    check_nesting(depth);
    if (event_.type == YAML_ALIAS_EVENT) {
      const auto found = anchors_.find(yaml_string(event_.data.alias.anchor));
      if (found == anchors_.end()) throw Failure("an alias has no anchor");
      return found->second;
    }
    if (event_.type == YAML_SCALAR_EVENT) {
      const auto& scalar = event_.data.scalar;
      const std::string text(reinterpret_cast<const char*>(scalar.value), scalar.length);
      const bool is_plain =
          scalar.style == YAML_PLAIN_SCALAR_STYLE && yaml_string(scalar.tag) != YAML_STR_TAG;
      return anchors_[yaml_string(scalar.anchor)] = is_plain ? plain_scalar(text) : text;
    }
    const bool is_list = event_.type == YAML_SEQUENCE_START_EVENT;
    const std::string anchor =
        yaml_string(is_list ? event_.data.sequence_start.anchor : event_.data.mapping_start.anchor);
    return anchors_[anchor] = is_list ? read_list(depth + 1) : read_map(depth + 1);
  }

  Value read_list(int depth) {
    List items;
    while (advance() != YAML_SEQUENCE_END_EVENT) items.push_back(read(depth));
    return items;
  }

  Value read_map(int depth) {
    Map map;
    while (advance() != YAML_MAPPING_END_EVENT) {
      const std::string key = printed(read(depth));
      check_bytes(key_bytes_ += key.size());
      advance();
      const Value value = read(depth);
      if (key == "<<" && value.is_map()) {
        check_bytes(key_bytes_ += value.weight());
        map.insert(value.object().entries.begin(), value.object().entries.end());
      } else {
        map[key] = value;
      }
    }
    return map;
  }

  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::size_t events_ = 0;
  std::size_t key_bytes_ = 0;  // Aliases can make far more of these than the text holds.
  Map anchors_;
};

class YamlWriter {
 public:
  YamlWriter() {
    if (yaml_emitter_initialize(&emitter_) == 0) throw std::bad_alloc();
    const auto collect = [](void* out, unsigned char* bytes, std::size_t size) noexcept {
      auto& text = *static_cast<std::string*>(out);
      return text.append(reinterpret_cast<const char*>(bytes), size).size() <= max_bytes ? 1 : 0;
    };
    yaml_emitter_set_output(&emitter_, collect, &out_);
    yaml_emitter_set_unicode(&emitter_, 1);
  }
  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  std::string document(const Value& value) {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    write(value);
    emit(yaml_document_end_event_initialize(&event_, 1));
    return std::string(jobspec::trim(out_));
  }

 private:
  void emit(int is_made) {
    if (is_made == 0) throw Failure("a string is not UTF-8");
    if (yaml_emitter_emit(&emitter_, &event_) == 0) throw Failure("the result is too large");
  }

  void write(const Value& value) {
    if (value.is_text()) {
      const std::string& text = value.text();
      write_scalar(text, text.find('\n') != std::string::npos ? YAML_LITERAL_SCALAR_STYLE
                         : plain_scalar(text).is_text()       ? YAML_PLAIN_SCALAR_STYLE
                                                              : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    } else if (value.is(Value::Kind::list)) {
      emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1, {}));
      for (const Value& item : value.list()) write(item);
      emit(yaml_sequence_end_event_initialize(&event_));
    } else if (value.is(Value::Kind::object)) {
      emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, {}));
      for (const auto& [key, item] : value.object().entries) {
        write(key);
        write(item);
      }
      emit(yaml_mapping_end_event_initialize(&event_));
    } else {
      write_scalar(value.is(Value::Kind::nil) ? "null" : printed(value), YAML_PLAIN_SCALAR_STYLE);
    }
  }

  void write_scalar(const std::string& text, yaml_scalar_style_t style) {
    emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr,
                                      reinterpret_cast<const yaml_char_t*>(text.data()),
                                      static_cast<int>(text.size()), 1, 1, style));
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string out_;
};

}  // namespace

std::string to_yaml(const Value& value) { return YamlWriter().document(value); }

Value from_yaml(std::string_view text) { return YamlReader(text).first_document(); }

}  // namespace templates
