#include "jobspec/schema/field.hpp"

#include <algorithm>
#include <cstdlib>

#include "jobspec/support/letter_case.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {

Type Field::element_type() const {
  if (type == Type::texts_map) return Type::texts;
  return type == Type::integers || type == Type::integer_map ? Type::integer : Type::text;
}

std::string_view Field::default_for(std::string_view job_type) const {
  const auto first_word = [](std::string_view words) { return words.substr(0, words.find(' ')); };
  for (std::size_t space = 0; (space = default_text.find(' ', space)) != std::string_view::npos;) {
    const std::string_view exception = first_word(default_text.substr(++space));
    const std::size_t equals = exception.find('=');
    if (exception.substr(0, equals) == job_type) return exception.substr(equals + 1);
  }
  return first_word(default_text);
}

std::vector<std::string> Field::allowed_values() const {
  return allowed.empty() ? std::vector<std::string>{} : split(allowed, " ");
}

std::string Field::as_read(std::string_view text) const {
  return is_caseless ? lower_case(text) : std::string(text);
}

bool Field::allows(std::string_view text) const {
  const std::vector<std::string> words = allowed_values();
  return words.empty() || std::ranges::find(words, as_read(text)) != words.end();
}

const Field* BlockType::find(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

const Field& BlockType::at(std::string_view field) const {
  const Field* found = find(field);
  if (found == nullptr) std::abort();
  return *found;
}

const Field* BlockType::label() const {
  const auto found = std::ranges::find_if(fields, &Field::is_label);
  return found == fields.end() ? nullptr : &*found;
}

}  // namespace jobspec
