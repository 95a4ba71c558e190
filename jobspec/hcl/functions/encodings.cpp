#include <fmt/core.h>

#include <set>

#include "jobspec/hcl/evaluator.hpp"
#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/hcl/parse.hpp"
#include "jobspec/support/encoding.hpp"

namespace hcl {
namespace {

void append_json_string(std::string& json, std::string_view text) {
  jobspec::append_json_string(json, text, jobspec::Markup::escaped, max_value_size);
}

void append_json(std::string& json, const Value& value) {
  require_value_size(json.size());
  if (value.is_sequence()) {
    json += '[';
    for (const Value& item : value.items()) {
      if (&item != value.items().data()) json += ',';
      append_json(json, item);
    }
    json += ']';
  } else if (value.is_mapping()) {
    json += '{';
    for (const auto& [key, item] : value.entries()) {
      if (&key != &value.entries().begin()->first) json += ',';
      append_json_string(json, key);
      append_json(json += ':', item);
    }
    json += '}';
  } else if (value.is(Value::Kind::string)) {
    append_json_string(json, value.as_string());
  } else {
    const std::string text = value.is_null() ? "null" : to_string(value);
    if (text.ends_with("Inf")) throw ValueError("JSON has no infinity");
    json += text;
  }
}

Value call_jsonencode(const Call& call) { return Value::string(encode_json(call.value(0))); }

Value call_jsondecode(const Call& call) {
  const std::string text = call.string(0);
  Diagnostics mistakes;
  const std::optional<Expression> json = parse_json({text}, call.budget(), mistakes);
  if (json) return Evaluator(call.budget(), mistakes).evaluate(*json);
  const jobspec::Diagnostic& mistake = mistakes.back();
  throw ArgumentError(0, fmt::format("at byte {}, {}", mistake.span.offset + 1, mistake.message));
}

Value call_base64encode(const Call& call) {
  return Value::string(jobspec::base64_encode(call.string(0)));
}

Value call_base64decode(const Call& call) {
  std::optional<std::string> bytes = jobspec::base64_decode(call.string(0));
  if (!bytes) throw ArgumentError(0, "this is not base64");
  return text_value(std::move(*bytes));
}

Value call_urlencode(const Call& call) {
  return Value::string(jobspec::url_query_escape(call.string(0)));
}

bool skip_csv_line_end(std::string_view& text) {
  const std::size_t size = text.starts_with("\r\n") ? 2 : text.starts_with('\n');
  text.remove_prefix(size);
  return size > 0;
}

std::string take_quoted_csv_field(std::string_view& text) {
  std::string field;
  text.remove_prefix(1);
  while (!text.starts_with('"') || text.starts_with("\"\"")) {
    if (text.empty()) throw ValueError("a quoted field is never closed");
    if (text.starts_with('"') || text.starts_with("\r\n")) text.remove_prefix(1);
    field += text.front();
    text.remove_prefix(1);
  }
  text.remove_prefix(1);
  return field;
}

std::string take_csv_field(std::string_view& text) {
  if (text.starts_with('"')) return take_quoted_csv_field(text);
  std::string_view field = text.substr(0, text.find_first_of(",\n\""));
  if (field.ends_with('\r') && text.substr(field.size()).starts_with('\n')) field.remove_suffix(1);
  text.remove_prefix(field.size());
  return std::string(field);
}

// Gives no fields at the end of the text.
std::vector<std::string> take_csv_record(std::string_view& text, Budget& budget) {
  while (skip_csv_line_end(text)) budget.spend(1);
  std::vector<std::string> fields;
  if (text.empty()) return fields;
  while (true) {
    budget.spend(cost::node);
    fields.push_back(take_csv_field(text));
    if (text.empty() || skip_csv_line_end(text)) return fields;
    if (!text.starts_with(',')) throw ValueError("a field has a quote in the wrong place");
    text.remove_prefix(1);
  }
}

Value call_csvdecode(const Call& call) {
  const std::string csv = call.string(0);
  std::string_view rest = csv;
  const std::vector<std::string> header = take_csv_record(rest, call.budget());
  if (header.empty()) throw ValueError("there is no header line");
  if (std::set(header.begin(), header.end()).size() != header.size()) {
    throw ValueError("two columns have the same name");
  }
  Items rows;
  for (auto fields = take_csv_record(rest, call.budget()); !fields.empty();
       fields = take_csv_record(rest, call.budget())) {
    if (fields.size() != header.size()) {
      throw ValueError(fmt::format("row {} has {} fields, but the header has {}", rows.size() + 1,
                                   fields.size(), header.size()));
    }
    Entries row;
    for (std::string& field : fields)
      row.emplace(header[row.size()], Value::string(std::move(field)));
    rows.push_back(Value::object(std::move(row)));
    call.budget().spend(rows.back().size());
  }
  return Value::list(std::move(rows));
}

}  // namespace

std::string encode_json(const Value& value) {
  std::string json;
  append_json(json, value);
  return json;
}

std::span<const Function> encoding_functions() {
  static constexpr Function functions[] = {
      {"base64decode", 1, 1, call_base64decode}, {"base64encode", 1, 1, call_base64encode},
      {"csvdecode", 1, 1, call_csvdecode},       {"jsondecode", 1, 1, call_jsondecode},
      {"jsonencode", 1, 1, call_jsonencode},     {"urlencode", 1, 1, call_urlencode},
  };
  return functions;
}

}  // namespace hcl
