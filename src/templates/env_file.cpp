#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobspec/support/text.hpp"
#include "templates/characters.hpp"
#include "templates/literals.hpp"
#include "templates/templates.hpp"

namespace templates {
namespace {

std::string read_env_name(std::string_view name) {
  name = jobspec::trim(name);
  if (name.starts_with("export ")) name = jobspec::trim(name.substr(name.find(' ')));
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '/';
  };
  if (name.empty() || (std::isalpha(static_cast<unsigned char>(name[0])) == 0 && name[0] != '_')) {
    throw Failure("a name must start with a letter or \"_\"");
  }
  if (!std::ranges::all_of(name, is_allowed)) {
    throw Failure("a name may hold only letters, digits, \"_\", \".\" and \"/\"");
  }
  return std::string(name);
}

char take_letter(std::string_view& rest) {
  if (rest.empty()) throw Failure("a quote is not closed");
  const char letter = rest.front();
  if (static_cast<unsigned char>(letter) < ' ') throw Failure("a value holds a control character");
  rest.remove_prefix(1);
  return letter;
}

std::string take_json_escape(std::string_view& rest) {
  const char letter = take_letter(rest);
  if (letter == 'u') {
    const char32_t code = take_utf16_escape(rest);
    if (code == 0) throw Failure("a value holds a NUL character");
    return character_text(code);
  }
  const std::size_t known = std::string_view(R"("\/bfnrt)").find(letter);
  if (known == std::string::npos) throw Failure("invalid escape sequence");
  return {"\"\\/\b\f\n\r\t"[known]};
}

std::string take_quoted(std::string_view& rest, char quote) {
  std::string text;
  for (char letter = 0; (letter = take_letter(rest)) != quote;) {
    text += letter == '\\' && quote == '"' ? take_json_escape(rest) : std::string{letter};
  }
  return text;
}

// Bare, 'literal' and "escaped" parts may follow each other. A bare # starts a comment.
std::string read_env_value(std::string_view rest) {
  std::string value;
  std::size_t kept = 0;
  while (!rest.empty() && rest.front() != '#') {
    const char letter = take_letter(rest);
    value += letter == '"' || letter == '\'' ? take_quoted(rest, letter) : std::string{letter};
    if (letter != ' ') kept = value.size();
  }
  return value.substr(0, kept);
}

}  // namespace

jobspec::StringMap parse_env_file(std::string_view text) {
  jobspec::StringMap variables;
  std::size_t number = 0;
  for (const std::string& whole_line : jobspec::split(text, "\n")) {
    ++number;
    const std::string_view line = jobspec::trim(whole_line);
    if (line.empty() || line.starts_with('#')) continue;
    try {
      const std::size_t equals = line.find('=');
      if (equals == std::string::npos) throw Failure("expected NAME=value");
      const std::string name = read_env_name(line.substr(0, equals));
      variables[name] = read_env_value(jobspec::trim(line.substr(equals + 1)));
    } catch (const Failure& failure) {
      throw std::runtime_error(fmt::format("line {}: {}", number, failure.what()));
    }
  }
  return variables;
}

}  // namespace templates
