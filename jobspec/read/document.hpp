#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobspec/support/diagnostic.hpp"

// What every reader makes of its text: one tree with source positions, in file order.
// Variables, locals and dynamic blocks are resolved and gone; run-time names stay as `${…}`.
namespace jobspec {

struct Member;

struct Node {
  enum class Kind {
    null,
    boolean,
    number,
    string,
    list,
    object,
    invalid,  // Its mistake has been reported already, so it earns no second one.
  };

  Kind kind = Kind::null;
  Span span;
  std::string text;  // A string, a number in plain decimal, "true" or "false".
  std::vector<Node> items;
  std::vector<Member> members;
  bool is_literal = false;  // HCL wrote this object or list in place. It matters in `config`.
};

struct Label {
  std::string text;
  Span span;
};

struct Member {
  std::string key;
  Span key_span;
  // Only HCL tells blocks from attributes. Its blocks may repeat a key, and hold an object.
  bool is_block = false;
  std::vector<Label> labels;
  Node value;
};

enum class Syntax { hcl, toml, json };

struct Document {
  Syntax syntax = Syntax::hcl;
  Node root;
  std::vector<std::string> files_read;  // The jobspec, var files and whatever file() opened.
};

struct ReadOptions {
  std::vector<std::string> vars;  // Each is NAME=VALUE, from -var.
  std::vector<std::string> var_files;
  std::vector<std::string> environment;  // Each is NAME=VALUE; NOMAD_VAR_* is used.
  bool may_read_files = true;            // Whether file() and its kin work.
};

// The path "-" is standard input. Gives nothing when the text is too broken to look further.
[[nodiscard]] std::optional<Document> read_file(const std::string& path, const ReadOptions& options,
                                                Diagnostics& diagnostics);

// As read_file, for the bytes of a file called `name`.
[[nodiscard]] std::optional<Document> read_text(const std::string& name, std::string bytes,
                                                const ReadOptions& options,
                                                Diagnostics& diagnostics);

}  // namespace jobspec
