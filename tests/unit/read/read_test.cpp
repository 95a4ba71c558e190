#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "jobspec/read/document.hpp"

namespace {

using jobspec::Node;
using jobspec::ReadOptions;

std::string outline(const Node& node) {
  if (node.kind == Node::Kind::null) return "null";
  if (node.kind == Node::Kind::string) return "'" + node.text + "'";
  std::string text;
  for (const Node& item : node.items) text += (text.empty() ? "" : " ") + outline(item);
  for (const jobspec::Member& member : node.members) {
    text += (text.empty() ? "" : " ") + member.key;
    for (const jobspec::Label& label : member.labels) text += ":" + label.text;
    text += (member.is_block ? "" : "=") + outline(member.value);
  }
  if (node.kind == Node::Kind::list) return "[" + text + "]";
  return node.kind == Node::Kind::object ? "{" + text + "}" : node.text;
}

// The document on one line, or else its mistakes as they are printed.
std::string reading(const std::string& name, const std::string& text,
                    const ReadOptions& options = {}) {
  jobspec::Diagnostics diagnostics;
  const auto document = jobspec::read_text(name, text, options, diagnostics);
  if (!document || jobspec::has_errors(diagnostics)) return jobspec::render(diagnostics);
  return outline(document->root);
}

struct Row {
  std::string input;
  std::string expected;
};

void check_values(const std::vector<Row>& rows) {
  for (const auto& [input, expected] : rows) {
    INFO(input.c_str());
    CHECK(reading("j.hcl", "v = " + input) == "{v=" + expected + "}");
  }
}

void check_mistakes(const std::string& name, const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    const std::string said = reading(name, row.input);
    INFO(row.input, " gave ", said);
    CHECK(said.find(row.expected) != std::string::npos);
  }
}

}  // namespace

TEST_CASE("decimal fractions behave as they are written") {
  check_values({
      {"0.1 + 0.2 == 0.3", "true"},
      {"ceil(0.07 * 100)", "7"},
      {"9007199254740993 + 0", "9007199254740993"},
      {"1 / 3", "0.333333333333333333"},
      {"1e-7", "0.0000001"},
  });
}

TEST_CASE("a name that is not known stays as text for run time") {
  check_values({
      {"docker", "'${docker}'"},
      {R"("${attr["a.b"]}/${ NOMAD_DC }")", R"('${attr["a.b"]}/${ NOMAD_DC }')"},
      {R"([for n in [1] : "${n}${N}"])", "['1${N}']"},
  });
}

TEST_CASE("templates and heredocs") {
  check_values({
      {"<<-E\n  a\n\n   ${1}\n  E\n", "'a\n\n 1\n'"},
      {"<<E\na\\n\n  E", "'a\\n\n'"},
      {R"("%{ for k, v in { b = 1, a = 2 } ~} ${k}${v} %{~ endfor }")", "'a2b1'"},
      {R"("%{ if false }${[][0]}%{ else }$${a}%%{%{ endif }")", "'${a}%{'"},
  });
}

TEST_CASE("functions give what Nomad's give") {
  check_values({
      {R"(title("ǆa o'neil"))", "'ǅa O'Neil'"},
      {R"(format("%[2]s %08.3[1]f", -1.5, "a"))", "'a -001.500'"},
      {R"x(regex_replace("abc", "(?P<x>b)", "[$x]"))x", "'a[b]c'"},
      {R"(timeadd("2020-02-28T23:00:00+02:00", "1.5h"))", "'2020-02-29T00:30:00+02:00'"},
      {R"(formatdate("EEE H AA", "2018-01-07T00:12:01Z"))", "'Sun 12 AM'"},
      {R"(cidrsubnet("fd00::/56", 8, 2))", "'fd00:0:0:2::/64'"},
      {R"(yamldecode("[2001-1-1, 2001-01-01 10:00:00]"))",
       "['2001-01-01T00:00:00Z' '2001-01-01T10:00:00Z']"},
      {R"(yamldecode("a: &x {b: 1}\nc: {b: 2, <<: *x}").c)", "{b=1}"},
      {R"(uuidv5("urn:uuid:6ba7b810-9dad-11d1-80b4-00c04fd430c8", "a"))",
       "'4f3f2898-69e3-5a0d-820a-c4e87987dbce'"},
      {R"([strlen(bcrypt("a", 4)), substr(bcrypt("a", 4), 0, 7)])", "[60 '$2a$04$']"},
  });
}

TEST_CASE("a mistake in an expression has its place and its cause") {
  check_mistakes("j.hcl", {
                              {"v = uper(1)", "did you mean \"upper\""},
                              {"v = tostring(1)", "it is Terraform's"},
                              {"v = max(1, \"a\")", "j.hcl:1:12: error: argument 2 of max()"},
                              {"v = \"a\" + \"b\"", "to join strings"},
                              {"v = true ? \"a${1}\" : [1]", "must be of one type"},
                              {"v = lookup({}, \"a\", null)", "cannot be null"},
                              {"v = try([1, 2]...)", "cannot expand"},
                              {"v = rsadecrypt(\"YQ==\", \"key\")", "not a PEM private key"},
                              {"v = 123456789012345678901234567890", "put it in quotes"},
                              {"v = <<E\n${a:-b}\nE\n", "write $${"},
                          });
}

TEST_CASE("a mistake in the syntax has its place and its cause") {
  check_mistakes(
      "j.hcl", {
                   {"a {\n  b {\n}\n", "j.hcl:1:1: error: this a block has no closing brace"},
                   {"a {\n}\n}\n", "j.hcl:3:1: error: this closing brace has no block"},
                   {"a { b {} }", "j.hcl:1:5: error: a block on one line holds a single attribute"},
                   {"a { b = 1\n}", "a block on one line holds a single attribute"},
                   {"a {\nb = 1 }", "j.hcl:2:7: error: this closing brace needs a line of its own"},
                   {"a = 1\na = 2", "j.hcl:2:1: error: \"a\" is set twice"},
                   {"a = <<E \nE\n", "j.hcl:1:8: error: there is a space after the name"},
                   {"a = <<E", "never closed"},
                   {"a = <<\"E\"\nE\n", "no quotes around the name"},
               });
  check_mistakes("j.toml",
                 {
                     {"[job]\n\"é\" = \"é ${var.x}\"", "j.toml:2:12: error: there is no variable"},
                     {"[job]\na = 2020-01-01", "put it in quotes"},
                     {"variable.a = 1", "\"a\" must be a table"},
                 });
  check_mistakes("j.json", {
                               {"{\n\"a\": 1,\n}", "drop the last comma"},
                               {"{\"a\": 1,\n \"a\": 2}", "j.json:2:2: error: \"a\" is set twice"},
                               {R"({"job": {"j": {"group": {"g": 1}}}})",
                                "j.json:1:26: error: expected an object"},
                           });
}

TEST_CASE("the mistakes of a file are reported together") {
  const std::string said = reading("j.hcl", "a = 'x'\nb = 1,\nc = var.x\nd = [1][2]\ne = 5s\n");
  for (const char* line : {"j.hcl:1:", "j.hcl:2:", "j.hcl:3:", "j.hcl:4:", "j.hcl:5:"}) {
    CHECK(said.find(line) != std::string::npos);
  }
}

TEST_CASE("locals may come in any order, but not in a cycle") {
  CHECK(reading("j.hcl", "locals {\na = local[\"b\"] + 1\nb = 1\n}\nv = local.a") == "{v=2}");
  CHECK(reading("j.hcl", "locals {\na = [for local in [{ a = 1 }] : local.a]\n}\nv = local.a") ==
        "{v=[1]}");
  check_mistakes("j.hcl", {{"locals {\na = local.b\nb = local.a\n}", "makes a cycle"}});
}

TEST_CASE("a variable's type, or else its default, says how -var is read") {
  const auto given = [](const std::string& declaration, const std::string& text) {
    return reading("j.hcl", "variable \"x\" { " + declaration + " }\nv = var.x",
                   {.vars = {"x=" + text}});
  };
  CHECK(given("", "[1]") == "{v='[1]'}");
  CHECK(given("type = string", "\"${a}\"") == "{v='\"${a}\"'}");
  CHECK(given("default = 1", "2") == "{v=2}");
  CHECK(given("default = null", "[1]") == "{v=[1]}");
  CHECK(given("type = list(string)", "[1, true]") == "{v=['1' 'true']}");
  CHECK(given("type = number", "a").starts_with("-var x:1:1: error: this does not suit"));
  check_mistakes("j.hcl", {{"variable \"a b\" { default = 1 }", "cannot be a variable's name"}});
}

TEST_CASE("a TOML variable has a type and rules") {
  const std::string text = R"x(
v = "${var.n}"
[variable.n]
type = "number"
validation = { condition = "var.n > 1", error_message = "Too small." }
)x";
  CHECK(reading("j.toml", text, {.vars = {"n=2"}}) == "{v=2}");
  CHECK(reading("j.toml", text, {.vars = {"n=1"}}).find("Too small.") != std::string::npos);
}

TEST_CASE("a TOML string leaves a shell's own syntax alone") {
  CHECK(reading("j.toml", "v = '${f:-x} ${#a} ${1} %{http_code} ${upper(\"a\")}'") ==
        "{v='${f:-x} ${#a} ${1} %{http_code} A'}");
}

TEST_CASE("TOML keeps the order of the file") {
  CHECK(reading("j.toml", "[z.b]\n[z.a]\n[y]\n[z]\nc = 1") == "{z={b={} a={} c=1} y={}}");
}

TEST_CASE("the API's JSON holds no templates, and HCL's JSON does") {
  CHECK(reading("j.json", R"({"job": {"ID": "${1 + 1}"}})") == "{job={ID='${1 + 1}'}}");
  CHECK(reading("j.json", R"({"job": [{"j": {"//": 1, "//": 2, "priority": "${1 + 1}",
                              "group": {"g": [{"restart": {}}]}}}]})") ==
        "{job:j{priority=2 group:g{restart{}}}}");
}

TEST_CASE("dynamic blocks expand in place, except in a driver's config") {
  const std::string dynamic =
      "dynamic \"b\" {\nfor_each = { x = 1, y = 2 }\nlabels = [b.key]\ncontent { n = b.value "
      "}\n}\n";
  CHECK(reading("j.hcl", "a {}\n" + dynamic + "c {}") == "{a{} b:x{n=1} b:y{n=2} c{}}");
  CHECK(reading("j.hcl", "config {\n" + dynamic + "}").starts_with("{config{dynamic:b{"));
}

TEST_CASE("files can be put out of reach") {
  CHECK(reading("j.hcl", "v = file(\"j.hcl\")", {.may_read_files = false})
            .find("files cannot be read here") != std::string::npos);
}
