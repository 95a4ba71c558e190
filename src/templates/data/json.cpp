#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "jobspec/support/encoding.hpp"
#include "jobspec/support/text.hpp"
#include "templates/data/formats.hpp"
#include "templates/format.hpp"

namespace templates {
namespace {

class JsonWriter {
 public:
  explicit JsonWriter(JsonStyle style) : style_(style) {}

  std::string run(const Value& value) {
    write(value);
    return std::move(out_);
  }

 private:
  void write(const Value& value) {
    if (value.is_text()) {
      write_string(value.text());
    } else if (value.is(Value::Kind::list)) {
      write_each("[]", value.list(), [this](const Value& item) { write(item); });
    } else if (value.is(Value::Kind::object)) {
      write_each("{}", value.object().entries, [this](const auto& entry) {
        write_string(entry.first);
        out_ += style_.is_pretty ? ": " : ":";
        write(entry.second);
      });
    } else if (value.is(Value::Kind::real)) {
      if (!std::isfinite(value.real())) throw Failure("JSON has no infinity and no NaN");
      out_ += jobspec::replace_all(shortest(value.real(), -6, 20), "e-0", "e-");
    } else {
      out_ += value.is(Value::Kind::nil) ? "null" : printed(value);
    }
    check_bytes(out_.size());
  }

  template <class Items, class Write>
  void write_each(std::string_view brackets, const Items& items, const Write& write_item) {
    out_ += brackets[0];
    ++depth_;
    for (const auto& item : items) {
      if (&item != items.data()) out_ += ',';
      break_line();
      write_item(item);
    }
    --depth_;
    if (!items.empty()) break_line();
    out_ += brackets[1];
  }

  void break_line() {
    if (style_.is_pretty) out_ += "\n" + std::string(2 * depth_, ' ');
  }

  void write_string(std::string_view text) {
    const auto markup = style_.escapes_html ? jobspec::Markup::escaped : jobspec::Markup::kept;
    jobspec::append_json_string(out_, text, markup, max_bytes);
  }

  JsonStyle style_;
  std::size_t depth_ = 0;
  std::string out_;
};

Value json_value(const nlohmann::json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_null()) return {};
  if (json.is_array()) {
    List items;
    for (const auto& item : json) items.push_back(json_value(item));
    return items;
  }
  Map map;
  for (const auto& [key, item] : json.items()) map[key] = json_value(item);
  return map;
}

}  // namespace

std::string to_json(const Value& value, JsonStyle style) { return JsonWriter(style).run(value); }

Value from_json(std::string_view text) {
  std::size_t events = 0;
  const auto check_limits = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    check_nesting(depth);
    check_count(++events);
    return true;
  };
  try {
    return json_value(nlohmann::json::parse(text, check_limits));
  } catch (const nlohmann::json::parse_error& error) {
    throw Failure(fmt::format("the text is not JSON, from byte {} on", error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    throw Failure("a number is too large");
  }
}

}  // namespace templates
