#include <fmt/core.h>

#include <algorithm>

#include "jobspec/support/letter_case.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/support/yaml_events.hpp"
#include "templates/data/formats.hpp"
#include "templates/format.hpp"
#include "templates/literals.hpp"

namespace templates {
namespace {

// What a scalar without quotes means in YAML 1.1.
Value plain_scalar(const std::string& text) {
  const auto is_among =
      [word = jobspec::lower_case(text)](std::initializer_list<std::string_view> words) {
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

class YamlReader {
 public:
  explicit YamlReader(std::string_view text) : parser_(text) {}

  Value first_document() {
    advance();
    if (advance() == YAML_STREAM_END_EVENT) return {};
    advance();
    return read(0);
  }

 private:
  yaml_event_type_t advance() {
    check_count(++events_);
    if (parser_.advance()) return parser_.type();
    throw Failure(fmt::format("the text is not YAML, from line {} on", parser_.problem_line()));
  }

  Value read(int depth) {
    check_nesting(depth);
    const std::string anchor = parser_.anchor();
    if (parser_.type() == YAML_ALIAS_EVENT) {
      const auto found = anchors_.find(anchor);
      if (found == anchors_.end()) throw Failure("an alias has no anchor");
      return found->second;
    }
    if (parser_.type() == YAML_SCALAR_EVENT) {
      const bool is_plain = parser_.is_plain() && parser_.tag() != YAML_STR_TAG;
      return anchors_[anchor] = is_plain ? plain_scalar(parser_.text()) : parser_.text();
    }
    const bool is_list = parser_.type() == YAML_SEQUENCE_START_EVENT;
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

  jobspec::YamlParser parser_;
  std::size_t events_ = 0;
  std::size_t key_bytes_ = 0;  // Aliases can make far more of these than the text holds.
  Map anchors_;
};

void write_yaml(jobspec::YamlEmitter& out, const Value& value) {
  if (value.is_text()) {
    const std::string& text = value.text();
    out.scalar(text, text.find('\n') != std::string::npos ? YAML_LITERAL_SCALAR_STYLE
                     : plain_scalar(text).is_text()       ? YAML_PLAIN_SCALAR_STYLE
                                                          : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
  } else if (value.is(Value::Kind::list)) {
    out.begin_list();
    for (const Value& item : value.list()) write_yaml(out, item);
    out.end_list();
  } else if (value.is(Value::Kind::object)) {
    out.begin_map();
    for (const auto& [key, item] : value.object().entries) {
      write_yaml(out, key);
      write_yaml(out, item);
    }
    out.end_map();
  } else {
    out.scalar(value.is(Value::Kind::nil) ? "null" : printed(value), YAML_PLAIN_SCALAR_STYLE);
  }
}

}  // namespace

std::string to_yaml(const Value& value) {
  jobspec::YamlEmitter out(max_bytes);
  write_yaml(out, value);
  const std::optional<std::string> text = out.finish(jobspec::YamlEmitter::Ending::unmarked);
  if (!text) throw Failure("a string is not UTF-8");
  check_bytes(text->size());
  return std::string(jobspec::trim(*text));
}

Value from_yaml(std::string_view text) { return YamlReader(text).first_document(); }

}  // namespace templates
