#include "jobspec/read/document.hpp"

#include "jobspec/read/expand.hpp"
#include "jobspec/read/locals.hpp"
#include "jobspec/read/parsed_file.hpp"
#include "jobspec/read/source.hpp"
#include "jobspec/read/variables.hpp"

namespace jobspec {
namespace {

Document evaluate_file(const ParsedFile& file, const ReadOptions& options, hcl::Budget& budget,
                       Diagnostics& diagnostics) {
  const std::string& name = file.source->name;
  hcl::Files files(name.substr(0, name.rfind('/') + 1), options.may_read_files);
  const hcl::Entries variables = resolve_variables(file.body, options, budget, diagnostics);
  hcl::Entries locals;
  hcl::Evaluator evaluator(budget, diagnostics, files,
                           {{"var", "variable", &variables}, {"local", "local", &locals}});
  resolve_locals(file.body, locals, evaluator);
  validate_variables(file.body, variables, evaluator);

  Document document{file.is_hcl_json ? Syntax::hcl : file.syntax,
                    {Node::Kind::object, {file.source}},
                    options.var_files};
  document.root.members = expand(file.body, file.syntax, evaluator);
  document.files_read.insert(document.files_read.end(), files.paths_read().begin(),
                             files.paths_read().end());
  std::erase(document.files_read, "-");
  return document;
}

}  // namespace

std::optional<Document> read_file(const std::string& path, const ReadOptions& options,
                                  Diagnostics& diagnostics) {
  std::optional<std::string> bytes = load_bytes(path, diagnostics);
  if (!bytes) return std::nullopt;
  std::optional<Document> document =
      read_text(source_name(path), std::move(*bytes), options, diagnostics);
  if (document && path != "-") document->files_read.insert(document->files_read.begin(), path);
  return document;
}

std::optional<Document> read_text(const std::string& name, std::string bytes,
                                  const ReadOptions& options, Diagnostics& diagnostics) {
  hcl::Budget budget;
  try {
    const std::optional<ParsedFile> file =
        parse_file(name, std::move(bytes), Purpose::jobspec, budget, diagnostics);
    if (file) return evaluate_file(*file, options, budget, diagnostics);
  } catch (const hcl::LimitExceeded& limit) {
    diagnostics.push_back({limit.span.source ? limit.span : whole_file(name), limit.what()});
  }
  return std::nullopt;
}

}  // namespace jobspec
