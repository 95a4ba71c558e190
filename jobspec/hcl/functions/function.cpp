#include "jobspec/hcl/functions/function.hpp"

#include <algorithm>

#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

template <class Conversion>
auto converted_argument(const Call& call, std::size_t index, Conversion conversion) {
  try {
    return conversion(call.value(index));
  } catch (const ValueError& error) {
    throw ArgumentError(index, error.what());
  }
}

const std::map<std::string_view, const Function*>& functions_by_name() {
  static const auto functions = [] {
    std::map<std::string_view, const Function*> all;
    for (const std::span<const Function> family :
         {collection_functions(), crypto_functions(), encoding_functions(), file_functions(),
          format_functions(), network_functions(), number_functions(), string_functions(),
          time_functions(), yaml_functions()}) {
      for (const Function& function : family) all.emplace(function.name, &function);
    }
    return all;
  }();
  return functions;
}

}  // namespace

std::string Call::string(std::size_t index) const {
  return converted_argument(*this, index, to_string);
}

Number Call::number(std::size_t index) const { return converted_argument(*this, index, to_number); }

long long Call::integer(std::size_t index) const {
  return converted_argument(*this, index, to_integer);
}

std::size_t Call::count(std::size_t index) const {
  const long long number = integer(index);
  if (number < 0) throw ArgumentError(index, "it cannot be negative");
  return static_cast<std::size_t>(number);
}

const Items& Call::items(std::size_t index) const {
  converted_argument(*this, index, [](const Value& value) {
    if (!value.is_sequence()) throw_mismatch("a list", value);
  });
  return value(index).items();
}

Items Call::uniform_items(std::size_t index) const {
  const Items& all = items(index);
  return converted_argument(*this, index, [&](const Value& /*list*/) { return unify(all); });
}

std::vector<std::string> Call::strings(std::size_t index) const {
  const Items& all = items(index);
  return converted_argument(*this, index, [&](const Value& /*list*/) {
    std::vector<std::string> texts(all.size());
    std::transform(all.begin(), all.end(), texts.begin(), to_string);
    return texts;
  });
}

const Entries& Call::entries(std::size_t index) const {
  converted_argument(*this, index, [](const Value& value) {
    if (!value.is_mapping()) throw_mismatch("an object or a map", value);
  });
  return value(index).entries();
}

const Function* find_function(std::string_view name) {
  const auto found = functions_by_name().find(name);
  return found != functions_by_name().end() ? found->second : nullptr;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names{"can", "convert", "try"};
  for (const auto& entry : functions_by_name()) names.emplace_back(entry.first);
  return names;
}

Value text_value(std::string text) {
  require_value_size(text.size());
  if (jobspec::find_invalid_utf8(text)) throw ValueError("the result is not UTF-8 text");
  return Value::string(jobspec::normalized(std::move(text)));
}

}  // namespace hcl
