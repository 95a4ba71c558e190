#include <fcntl.h>
#include <fmt/core.h>

#include <stdexcept>
#include <system_error>

#include "cli/commands/commands.hpp"
#include "cli/job_file.hpp"
#include "cli/output.hpp"
#include "jobspec/parse.hpp"
#include "jobspec/print.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace cli {
namespace {

using jobspec::Syntax;

Syntax target_syntax(const Arguments& arguments) {
  const std::string name = arguments.value("to").value_or("toml");
  if (name == "toml") return Syntax::toml;
  if (name == "hcl") return Syntax::hcl;
  if (name == "json") return Syntax::json;
  throw std::invalid_argument(fmt::format("-to takes toml, hcl or json, not \"{}\"", name));
}

int convert_jobspec(const Arguments& arguments) {
  const Syntax syntax = target_syntax(arguments);
  const jobspec::Loaded loaded =
      jobspec::parse(arguments.operands.front(), read_options(arguments));
  print_error(jobspec::render(loaded.diagnostics));
  if (!loaded.job) return 1;
  print(jobspec::convert(*loaded.job, syntax));
  return 0;
}

Syntax syntax_by_extension(std::string_view path) {
  if (path.ends_with(".hcl") || path.ends_with(".nomad")) return Syntax::hcl;
  return path.ends_with(".json") ? Syntax::json : Syntax::toml;
}

int write_starter(const Arguments& arguments) {
  const std::string path = arguments.operand(0).value_or("example.toml");
  const std::string text = jobspec::starter(syntax_by_extension(path));
  if (path == "-") {
    print(text);
    return 0;
  }
  if (os::file_info(path, os::Links::keep)) {
    throw std::runtime_error(fmt::format("{} exists already: give another name", path));
  }
  const os::Fd file = os::open_file(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (!os::write_all(file.get(), text)) {
    const int cause = errno;
    os::remove_file(path);
    throw std::system_error(cause, std::generic_category(), "cannot write " + path);
  }
  print(fmt::format("Example job file written to {}\n", jobspec::printable(path)));
  return 0;
}

int print_json_schema(const Arguments& /*arguments*/) {
  print(jobspec::json_schema());
  return 0;
}

}  // namespace

void add_jobspec_commands(Commands& commands) {
  commands.push_back(
      {.name = "job convert",
       .summary = "Print a jobspec as TOML, HCL or JSON",
       .description = "The result reads back to the same job. Variables, locals and dynamic blocks "
                      "are replaced by what they give, and comments are lost. The job is only "
                      "parsed, so any driver will do. The file \"-\" is standard input.",
       .operands = {job_file_operand},
       .flags = {{"to", "SYNTAX", "toml (the default), hcl or json"}, var_flag, var_file_flag},
       .run = convert_jobspec});
  commands.push_back(
      {.name = "job init",
       .summary = "Write a short jobspec to start from",
       .description = "FILE is example.toml unless given, and is never overwritten. A name that "
                      "ends in .hcl or .nomad gets HCL, one in .json gets JSON, and \"-\" prints "
                      "the TOML.",
       .operands = {{"FILE", Operand::Kind::file, Operand::Count::optional}},
       .run = write_starter});
  commands.push_back(
      {.name = "job schema",
       .summary = "Print the JSON Schema of a TOML jobspec",
       .description = "Editors use it to complete and check a jobspec. Save it as schema.json, and "
                      "start the jobspec with the line \"#:schema ./schema.json\".",
       .run = print_json_schema});
}

}  // namespace cli
