#include "jobspec/decode/decode.hpp"
#include "jobspec/parse.hpp"
#include "jobspec/resolve/resolve.hpp"
#include "jobspec/validate/validate.hpp"

namespace jobspec {
namespace {

enum class Depth { parse, validate };

Loaded interpret(std::optional<Document> document, Diagnostics diagnostics, Depth depth) {
  Loaded loaded{.diagnostics = std::move(diagnostics)};
  if (!document) return loaded;
  loaded.files_read = std::move(document->files_read);
  std::optional<Block> job = decode_job(*document, loaded.diagnostics);
  document.reset();
  if (job && depth == Depth::validate) validate(*job, loaded.diagnostics);
  if (job && !has_errors(loaded.diagnostics)) loaded.job = resolve(std::move(*job));
  return loaded;
}

Loaded from_file(const std::string& path, const ReadOptions& options, Depth depth) {
  Diagnostics diagnostics;
  std::optional<Document> document = read_file(path, options, diagnostics);
  Loaded loaded = interpret(std::move(document), std::move(diagnostics), depth);
  if (loaded.files_read.empty()) {
    loaded.files_read = options.var_files;
    if (path != "-") loaded.files_read.insert(loaded.files_read.begin(), path);
  }
  return loaded;
}

Loaded from_text(const std::string& name, std::string bytes, const ReadOptions& options,
                 Depth depth) {
  Diagnostics diagnostics;
  std::optional<Document> document = read_text(name, std::move(bytes), options, diagnostics);
  return interpret(std::move(document), std::move(diagnostics), depth);
}

}  // namespace

Loaded load(const std::string& path, const ReadOptions& options) {
  return from_file(path, options, Depth::validate);
}

Loaded parse(const std::string& path, const ReadOptions& options) {
  return from_file(path, options, Depth::parse);
}

Loaded load_text(const std::string& name, std::string bytes, const ReadOptions& options) {
  return from_text(name, std::move(bytes), options, Depth::validate);
}

Loaded parse_text(const std::string& name, std::string bytes, const ReadOptions& options) {
  return from_text(name, std::move(bytes), options, Depth::parse);
}

}  // namespace jobspec
