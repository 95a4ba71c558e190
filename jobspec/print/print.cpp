#include "jobspec/print.hpp"

#include "jobspec/print/hcl_text.hpp"
#include "jobspec/print/json.hpp"
#include "jobspec/print/json_text.hpp"
#include "jobspec/print/spell.hpp"
#include "jobspec/print/toml_text.hpp"
#include "jobspec/resolve/canonical.hpp"

namespace jobspec {
namespace {

constexpr int nomad_indent = 4;

std::string wrapped_json(const Job& job, JsonDetail detail, int indent) {
  Node wrapper;
  add_member(wrapper, "Job", to_json(written_job(job), detail));
  return json_text(wrapper, indent) + "\n";
}

}  // namespace

std::string output_json(const Job& job) {
  return wrapped_json(job, JsonDetail::every_field, nomad_indent);
}

std::string canonical_json(const Job& job) {
  return json_text(to_json(canonical(job), JsonDetail::every_field), nomad_indent) + "\n";
}

std::string convert(const Job& job, Syntax syntax) {
  if (syntax == Syntax::json) return wrapped_json(job, JsonDetail::set_fields, 2);
  const Node document = spell_job(written_job(job), syntax);
  return syntax == Syntax::hcl ? hcl_text(document) : toml_text(document);
}

}  // namespace jobspec
