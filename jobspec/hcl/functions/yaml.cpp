#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>

#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/support/yaml_events.hpp"

namespace hcl {
namespace {

constexpr std::size_t cost_of_yaml_event = 512;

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
  YamlReader(const std::string& text, Budget& budget) : budget_(budget), parser_(text) {}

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
    if (parser_.advance()) return parser_.type();
    throw ValueError(
        fmt::format("line {} is not valid YAML: {}", parser_.problem_line(), parser_.problem()));
  }

  // Reads the value that starts at the current event.
  Value read_value() {
    const NestingLevel level(depth_, {});
    const std::string anchor = parser_.anchor();
    if (parser_.type() == YAML_ALIAS_EVENT) {
      const auto found = anchors_.find(anchor);
      if (found == anchors_.end()) throw ValueError("there is no anchor " + quote(anchor));
      return found->second;
    }
    Value value = parser_.type() == YAML_SCALAR_EVENT           ? read_scalar()
                  : parser_.type() == YAML_SEQUENCE_START_EVENT ? read_sequence()
                                                                : read_mapping();
    if (!anchor.empty()) anchors_[anchor] = value;
    return value;
  }

  [[nodiscard]] Value read_scalar() const {
    const std::string text = parser_.text();
    const std::string_view tag = parser_.tag();
    if (tag.empty() && parser_.is_plain()) return resolve_plain_scalar(text);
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
  jobspec::YamlParser parser_;
  Entries anchors_;
  std::size_t depth_ = 0;
};

void write_yaml(jobspec::YamlEmitter& out, const Value& value, Budget& budget) {
  budget.spend(cost_of_yaml_event);
  if (value.is_sequence()) {
    out.begin_list();
    for (const Value& item : value.items()) write_yaml(out, item, budget);
    out.end_list();
  } else if (value.is_mapping()) {
    out.begin_map();
    for (const auto& [key, item] : value.entries()) {
      write_yaml(out, Value::string(key), budget);
      write_yaml(out, item, budget);
    }
    out.end_map();
  } else if (value.is(Value::Kind::string)) {
    const bool has_lines = value.as_string().find('\n') != std::string::npos;
    out.scalar(value.as_string(),
               has_lines ? YAML_LITERAL_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
  } else {
    std::string text = value.is_null() ? "null" : to_string(value);
    if (text.ends_with("Inf")) text.replace(1, 3, ".Inf");
    out.scalar(text, YAML_PLAIN_SCALAR_STYLE);
  }
}

Value call_yamldecode(const Call& call) {
  const std::string text = call.string(0);
  call.budget().spend(cost::mistake + text.size() * cost::byte_examined * 4);
  return YamlReader(text, call.budget()).read_document();
}

Value call_yamlencode(const Call& call) {
  using Ending = jobspec::YamlEmitter::Ending;
  const Value& value = call.value(0);
  call.budget().spend(cost::mistake + value.size() * cost::byte_examined * 4);
  jobspec::YamlEmitter out(max_value_size);
  write_yaml(out, value, call.budget());
  const bool is_plain =
      !value.is_sequence() && !value.is_mapping() && !value.is(Value::Kind::string);
  std::optional<std::string> text = out.finish(is_plain ? Ending::marked : Ending::unmarked);
  if (!text) throw ValueError("this value cannot be written as YAML");
  return Value::string(std::move(*text));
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
