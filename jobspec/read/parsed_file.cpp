#include "jobspec/read/parsed_file.hpp"

#include "jobspec/hcl/parse.hpp"
#include "jobspec/read/declarations.hpp"
#include "jobspec/read/hcl_json.hpp"
#include "jobspec/read/source.hpp"
#include "jobspec/read/toml.hpp"

namespace jobspec {
namespace {

using hcl::Body;
using hcl::Expression;

// TOML's strings have the same line ends however the file was saved.
std::shared_ptr<const Source> without_carriage_returns(std::shared_ptr<const Source> source) {
  if (source->text.find('\r') == std::string::npos) return source;
  std::string text;
  for (const char c : source->text) {
    if (c == '\n' && text.ends_with('\r')) text.pop_back();
    text += c;
  }
  return std::make_shared<const Source>(Source{source->name, std::move(text)});
}

std::optional<Body> parse_toml_body(ParsedFile& file, Purpose purpose, hcl::Budget& budget,
                                    Diagnostics& diagnostics) {
  file.source = without_carriage_returns(file.source);
  std::optional<Expression> root = parse_toml(file.source, *file.strings, budget, diagnostics);
  if (!root) return std::nullopt;
  Body body = attributes_of(std::move(*root));
  if (purpose == Purpose::variables) return body;
  return with_declaration_blocks(std::move(body), budget, diagnostics);
}

std::optional<Body> parse_json_body(ParsedFile& file, Purpose purpose, hcl::Budget& budget,
                                    Diagnostics& diagnostics) {
  std::optional<Expression> root = hcl::parse_json(hcl::whole(file.source), budget, diagnostics);
  if (!root) return std::nullopt;
  if (root->kind != Expression::Kind::object) {
    diagnostics.push_back({root->span, "this file must hold one JSON object"});
    return std::nullopt;
  }
  if (purpose == Purpose::variables || !is_hcl_json(*root)) return attributes_of(std::move(*root));
  file.is_hcl_json = true;
  return body_of_hcl_json(std::move(*root), *file.strings, budget, diagnostics);
}

std::optional<Body> parse_syntax(ParsedFile& file, Purpose purpose, hcl::Budget& budget,
                                 Diagnostics& diagnostics) {
  if (file.syntax == Syntax::hcl)
    return hcl::parse_body(hcl::whole(file.source), budget, diagnostics);
  file.strings = std::make_unique<DataStrings>(budget, diagnostics);
  return file.syntax == Syntax::toml ? parse_toml_body(file, purpose, budget, diagnostics)
                                     : parse_json_body(file, purpose, budget, diagnostics);
}

}  // namespace

std::optional<ParsedFile> parse_file(const std::string& name, std::string bytes, Purpose purpose,
                                     hcl::Budget& budget, Diagnostics& diagnostics) {
  ParsedFile file{.source = decode_source(name, std::move(bytes), diagnostics)};
  if (!file.source) return std::nullopt;
  const std::optional<Syntax> syntax = choose_syntax(file.source, purpose, diagnostics);
  if (!syntax) return std::nullopt;
  file.syntax = *syntax;
  std::optional<Body> body = parse_syntax(file, purpose, budget, diagnostics);
  if (!body) return std::nullopt;
  file.body = std::move(*body);
  return file;
}

}  // namespace jobspec
