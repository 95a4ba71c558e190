#include <fmt/core.h>
#include <re2/re2.h>
#include <yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>

#include "jobspec/hcl/functions/function.hpp"

namespace hcl {
namespace {

constexpr std::size_t cost_of_yaml_event = 512;

std::string_view yaml_text(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

std::optional<Number> yaml_number(std::string_view text) {
  if (is_one_of(text, {".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"})) return INFINITY;
  if (is_one_of(text, {"-.inf", "-.Inf", "-.INF"})) return -INFINITY;
  if (!text.starts_with("0x") && !text.starts_with("0o")) return parse_number(text);
  unsigned long long number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + 2, end, number, text[1] == 'x' ? 16 : 8);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return static_cast<Number>(number);
}

// A date, perhaps with a time but with no zone, in the form of RFC 3339.
std::optional<std::string> yaml_time(const std::string& text) {
  static const RE2 shape(
      R"((\d{4})-(1[0-2]|0?[1-9])-([12]\d|3[01]|0?[1-9])(?: (\d\d:\d\d:\d\d))?)");
  std::string year;
  int month = 0;
  int day = 0;
  std::string time;
  if (!RE2::FullMatch(text, shape, &year, &month, &day, &time)) return std::nullopt;
  return fmt::format("{}-{:02}-{:02}T{}Z", year, month, day, time.empty() ? "00:00:00" : time);
}

// Nomad reads YAML 1.1, where "yes" and "off" are bools and a date is a time.
Value resolve_plain_scalar(const std::string& text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return {};
  if (is_one_of(text, {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"})) {
    return Value::boolean(true);
  }
  if (is_one_of(text,
                {"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"})) {
    return Value::boolean(false);
  }
  if (const std::optional<Number> number = yaml_number(text)) return Value::number(*number);
  return text_value(yaml_time(text).value_or(text));
}

class YamlReader {
 public:
  YamlReader(const std::string& text, Budget& budget) : budget_(budget) {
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

  Value read_document() {
    advance();
    if (advance() == YAML_STREAM_END_EVENT) throw ValueError("there is no document");
    advance();
    Value value = read_value();
    advance();
    if (advance() != YAML_STREAM_END_EVENT) throw ValueError("there is more than one document");
    return value;
  }

 private:
  yaml_event_type_t advance() {
    budget_.spend(cost_of_yaml_event + depth_ * cost::byte_examined);
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      throw ValueError(fmt::format("line {} is not valid YAML: {}", parser_.problem_mark.line + 1,
                                   parser_.problem != nullptr ? parser_.problem : "no memory"));
    }
    return event_.type;
  }

  // Reads the value that starts at the current event.
  Value read_value() {
    const NestingLevel level(depth_, {});
    if (event_.type == YAML_ALIAS_EVENT) {
      const std::string_view name = yaml_text(event_.data.alias.anchor);
      const auto found = anchors_.find(name);
      if (found == anchors_.end()) throw ValueError("there is no anchor " + quote(name));
      return found->second;
    }
    std::string anchor;
    Value value;
    if (event_.type == YAML_SCALAR_EVENT) {
      anchor = yaml_text(event_.data.scalar.anchor);
      value = read_scalar();
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      anchor = yaml_text(event_.data.sequence_start.anchor);
      value = read_sequence();
    } else {
      anchor = yaml_text(event_.data.mapping_start.anchor);
      value = read_mapping();
    }
    if (!anchor.empty()) anchors_[anchor] = value;
    return value;
  }

  [[nodiscard]] Value read_scalar() const {
    const auto& scalar = event_.data.scalar;
    const std::string text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view tag = yaml_text(scalar.tag);
    if (tag.empty() && scalar.style == YAML_PLAIN_SCALAR_STYLE) return resolve_plain_scalar(text);
    if (is_one_of(tag, {"", "!", YAML_STR_TAG, "tag:yaml.org,2002:binary"}))
      return text_value(text);
    if (is_one_of(tag, {YAML_NULL_TAG, YAML_BOOL_TAG, YAML_INT_TAG, YAML_FLOAT_TAG,
                        YAML_TIMESTAMP_TAG})) {
      return resolve_plain_scalar(text);
    }
    throw ValueError("there is no tag " + quote(tag));
  }

  Value read_sequence() {
    Items items;
    while (advance() != YAML_SEQUENCE_END_EVENT) items.push_back(read_value());
    return Value::tuple(std::move(items));
  }

  Value read_mapping() {
    Entries entries;
    while (advance() != YAML_MAPPING_END_EVENT) {
      const std::string key = to_string(read_value());
      budget_.spend(key.size());
      advance();
      const Value value = read_value();
      if (key == "<<") {
        merge(entries, value);
      } else {
        entries[key] = value;
      }
    }
    return Value::object(std::move(entries));
  }

  // As in Nomad, what is merged replaces the keys that came before it.
  void merge(Entries& entries, const Value& merged) {
    Entries incoming;
    budget_.spend(merged.size() * cost::byte_examined);
    for (const Value& source : merged.is_sequence() ? merged.items() : Items{merged}) {
      if (!source.is_mapping()) throw_mismatch("a mapping after <<", source);
      incoming.insert(source.entries().begin(), source.entries().end());
    }
    for (const auto& [key, value] : incoming) entries[key] = value;
  }

  Budget& budget_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  Entries anchors_;
  std::size_t depth_ = 0;
};

class YamlWriter {
 public:
  explicit YamlWriter(Budget& budget) : budget_(budget) {
    if (yaml_emitter_initialize(&emitter_) == 0) throw std::bad_alloc();
    yaml_emitter_set_unicode(&emitter_, 1);
    const auto append = [](void* output, unsigned char* bytes, std::size_t size) noexcept {
      std::string& text = *static_cast<std::string*>(output);
      text.append(reinterpret_cast<const char*>(bytes), size);
      return text.size() <= max_value_size ? 1 : 0;
    };
    yaml_emitter_set_output(&emitter_, append, &output_);
  }
  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  std::string write_document(const Value& value) {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    write(value);
    const bool is_plain =
        !value.is_sequence() && !value.is_mapping() && !value.is(Value::Kind::string);
    emit(yaml_document_end_event_initialize(&event_, is_plain ? 0 : 1));
    return output_;
  }

 private:
  // The emitter takes over the event, whether or not it succeeds.
  void emit(int is_initialized) {
    if (is_initialized != 0 && yaml_emitter_emit(&emitter_, &event_) != 0) {
      return budget_.spend(cost_of_yaml_event);
    }
    require_value_size(output_.size());
    throw ValueError("this value cannot be written as YAML");
  }

  void write_scalar(const std::string& text, yaml_scalar_style_t style) {
    emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr,
                                      reinterpret_cast<const yaml_char_t*>(text.data()),
                                      static_cast<int>(text.size()), 1, 1, style));
  }

  void write_string(const std::string& text) {
    const bool has_lines = text.find('\n') != std::string::npos;
    write_scalar(text, has_lines ? YAML_LITERAL_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
  }

  void write(const Value& value) {
    if (value.is_sequence()) {
      emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1,
                                                YAML_BLOCK_SEQUENCE_STYLE));
      for (const Value& item : value.items()) write(item);
      emit(yaml_sequence_end_event_initialize(&event_));
    } else if (value.is_mapping()) {
      emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1,
                                               YAML_BLOCK_MAPPING_STYLE));
      for (const auto& [key, item] : value.entries()) {
        write_string(key);
        write(item);
      }
      emit(yaml_mapping_end_event_initialize(&event_));
    } else if (value.is(Value::Kind::string)) {
      write_string(value.as_string());
    } else {
      std::string text = value.is_null() ? "null" : to_string(value);
      if (text.ends_with("Inf")) text.replace(1, 3, ".Inf");
      write_scalar(text, YAML_PLAIN_SCALAR_STYLE);
    }
  }

  Budget& budget_;
  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string output_;
};

Value call_yamldecode(const Call& call) {
  const std::string text = call.string(0);
  call.budget().spend(cost::mistake + text.size() * cost::byte_examined * 4);
  return YamlReader(text, call.budget()).read_document();
}

Value call_yamlencode(const Call& call) {
  call.budget().spend(cost::mistake + call.value(0).size() * cost::byte_examined * 4);
  return Value::string(YamlWriter(call.budget()).write_document(call.value(0)));
}

}  // namespace

std::span<const Function> yaml_functions() {
  static constexpr Function functions[] = {
      {"yamldecode", 1, 1, call_yamldecode},
      {"yamlencode", 1, 1, call_yamlencode},
  };
  return functions;
}

}  // namespace hcl
