#include "jobspec/read/syntax_choice.hpp"

#include <fmt/core.h>

#include "jobspec/hcl/lexer.hpp"
#include "jobspec/read/source.hpp"
#include "jobspec/support/letter_case.hpp"

namespace jobspec {
namespace {

using hcl::Token;

std::string lower_base_name(const std::string& path) {
  return lower_case(path.substr(path.rfind('/') + 1));
}

std::optional<Syntax> syntax_of_name(const std::string& name) {
  if (name.ends_with(".toml")) return Syntax::toml;
  if (name.ends_with(".json")) return Syntax::json;
  if (name.ends_with(".hcl") || name.ends_with(".nomad")) return Syntax::hcl;
  return std::nullopt;
}

// Comments of all three syntaxes are skipped.
Token first_token(std::string_view text) {
  Token token = hcl::scan(text, 0);
  while (token.is(Token::Kind::newline) || token.is(Token::Kind::odd_space)) {
    token = hcl::scan(text, token.end());
  }
  return token;
}

std::optional<Syntax> plain_syntax(const Token& first, const Token& second) {
  if (first.is("{") && !second.is("{")) return Syntax::json;
  if (first.is("[") && !second.is("{") && !second.is(Token::Kind::newline)) return Syntax::toml;
  const bool starts_block =
      first.is("job") || first.is("variable") || first.is("variables") || first.is("locals");
  if (starts_block && (second.is("{") || second.is(Token::Kind::quote))) return Syntax::hcl;
  return std::nullopt;
}

std::string_view syntax_name(Syntax syntax) {
  if (syntax == Syntax::hcl) return "HCL";
  return syntax == Syntax::toml ? "TOML" : "JSON";
}

// For text that starts with `name:` or `---`.
std::string_view foreign_kind(const Source& source, const Token& first) {
  const std::string_view text = source.text;
  if (text.starts_with("services:") || text.find("\nservices:") != std::string_view::npos) {
    return "a Docker Compose file";
  }
  const bool names_a_process = first.is("web") || first.is("worker") || first.is("release");
  if (names_a_process || lower_base_name(source.name).starts_with("procfile")) return "a Procfile";
  const bool is_flat = first.is(Token::Kind::name) && text.find("\n ") == std::string_view::npos;
  return is_flat ? "a Procfile or YAML" : "YAML";
}

Diagnostic foreign_file(const std::shared_ptr<const Source>& source, const Token& first,
                        Purpose purpose) {
  const Span span{source, static_cast<std::uint32_t>(first.offset),
                  static_cast<std::uint32_t>(first.text.size())};
  if (purpose == Purpose::variables) {
    return {span, "this looks like YAML, but variables are read from HCL, TOML or JSON",
            "write name = \"value\""};
  }
  return {span, fmt::format("this looks like {}, not a jobspec", foreign_kind(*source, first)),
          "a jobspec is TOML, HCL or JSON; `runner job init` writes one to start from"};
}

}  // namespace

std::optional<Syntax> choose_syntax(const std::shared_ptr<const Source>& source, Purpose purpose,
                                    Diagnostics& diagnostics) {
  const Token first = first_token(source->text);
  const Token second = hcl::scan(source->text, first.end());
  if (first.is(Token::Kind::end) && purpose == Purpose::jobspec) {
    diagnostics.push_back({whole_file(source->name), "this file is empty: there is no job in it",
                           "`runner job init` writes one to start from"});
    return std::nullopt;
  }
  if (std::string_view(source->text).substr(first.offset).starts_with("```")) {
    diagnostics.push_back({{source, static_cast<std::uint32_t>(first.offset), 3},
                           "this is the fence of a Markdown code block",
                           "delete this line, and the fence at the end"});
    return std::nullopt;
  }
  if ((first.is(Token::Kind::name) && second.is(":")) || (first.is("-") && second.is("-"))) {
    diagnostics.push_back(foreign_file(source, first, purpose));
    return std::nullopt;
  }

  const std::optional<Syntax> named = syntax_of_name(lower_base_name(source->name));
  const std::optional<Syntax> plain = plain_syntax(first, second);
  if (named && plain && named != plain) {
    diagnostics.push_back({whole_file(source->name),
                           fmt::format("this file is named as {}, but it is {} and is read as such",
                                       syntax_name(*named), syntax_name(*plain)),
                           "", Severity::warning});
  }
  if (plain || named) return plain ? plain : named;
  // An HCL jobspec holds only blocks.
  const bool is_assignment = second.is(".") || (second.is("=") && purpose == Purpose::jobspec);
  return is_assignment ? Syntax::toml : Syntax::hcl;
}

}  // namespace jobspec
