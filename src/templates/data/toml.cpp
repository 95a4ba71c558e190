#include <algorithm>
#include <cctype>

#include "jobspec/support/text.hpp"
#include "templates/data/formats.hpp"

namespace templates {
namespace {

bool is_table(const Value& value) { return value.is(Value::Kind::object) && !value.is_text(); }

bool is_table_list(const Value& value) {
  return value.is(Value::Kind::list) && value.is_true() &&
         std::ranges::all_of(value.list(), is_table);
}

std::string toml_key(const std::string& key) {
  const bool is_bare = !key.empty() && std::ranges::all_of(key, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
  return is_bare ? key : to_json(key);
}

std::string toml_inline(const Value& value) {
  jobspec::Strings parts;
  if (is_table(value)) {
    for (const auto& [key, item] : value.object().entries) {
      parts.push_back(toml_key(key) + " = " + toml_inline(item));
    }
    return "{" + jobspec::join(parts, ", ") + "}";
  }
  if (value.is(Value::Kind::list)) {
    for (const Value& item : value.list()) parts.push_back(toml_inline(item));
    return "[" + jobspec::join(parts, ", ") + "]";
  }
  if (value.is(Value::Kind::nil)) throw Failure("TOML has no nil");
  const std::string text = to_json(value);
  const bool looks_whole =
      value.is(Value::Kind::real) && text.find_first_of(".e") == std::string::npos;
  return looks_whole ? text + ".0" : text;
}

void write_table(std::string& out, const Object& table, const std::string& prefix,
                 const std::string& margin) {
  check_bytes(out.size());
  for (const auto& [key, value] : table.entries) {
    if (is_table(value) || is_table_list(value) || value.is(Value::Kind::nil)) continue;
    out.append(margin).append(toml_key(key)).append(" = ").append(toml_inline(value)) += '\n';
  }
  for (const auto& [key, value] : table.entries) {
    const bool repeats = is_table_list(value);
    if (!repeats && !is_table(value)) continue;
    const std::string path = prefix + toml_key(key);
    for (const Value& inner : repeats ? value.list() : List{value}) {
      if (!out.empty() && (repeats || prefix.empty())) out += '\n';
      out.append(margin).append(repeats ? "[[" : "[").append(path).append(repeats ? "]]\n" : "]\n");
      write_table(out, inner.object(), path + ".", margin + "  ");
    }
  }
}

}  // namespace

std::string to_toml(const Value& value) {
  std::string out;
  write_table(out, value.object(), "", "");
  return std::string(jobspec::trim(out));
}

}  // namespace templates
