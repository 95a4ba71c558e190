#include <re2/re2.h>

#include <algorithm>

#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/support/encoding.hpp"
#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

std::string path_argument(const Call& call) {
  call.budget().spend(cost::mistake + call.value(0).size() * cost::step);
  return call.string(0);
}

Value call_abspath(const Call& call) { return text_value(absolute_path(path_argument(call))); }
Value call_pathexpand(const Call& call) { return text_value(expand_home(path_argument(call))); }

Value call_basename(const Call& call) {
  std::string path = call.string(0);
  if (path.empty()) return Value::string(".");
  path.erase(path.find_last_not_of('/') + 1);
  return Value::string(path.empty() ? "/" : path.substr(path.rfind('/') + 1));
}

Value call_dirname(const Call& call) {
  const std::string path = path_argument(call);
  return Value::string(clean_path(path.substr(0, path.rfind('/') + 1)));
}

Value call_file(const Call& call) {
  std::string bytes = call.files().read(path_argument(call));
  if (jobspec::find_invalid_utf8(bytes)) {
    call.budget().spend(bytes.size() * cost::byte_examined);
    throw ArgumentError(0, quote(call.string(0)) + " is not UTF-8 text: use filebase64()");
  }
  return text_value(std::move(bytes));
}

Value call_filebase64(const Call& call) {
  return Value::string(jobspec::base64_encode(call.files().read(path_argument(call))));
}

Value call_fileexists(const Call& call) {
  return Value::boolean(call.files().exists(path_argument(call)));
}

// Translates the piece that starts `glob`, and gives its length.
std::size_t translate_glob_piece(std::string_view glob, int& open_braces, std::string& regex) {
  const auto emit = [&regex](std::string_view text, std::size_t length) {
    regex += text;
    return length;
  };
  if (glob.starts_with("**/")) return emit("(?:.*/)?", 3);
  if (glob == "**") return emit(".*", 2);
  if (glob.starts_with('*')) return emit("[^/]*", 1);
  if (glob.starts_with('?')) return emit("[^/]", 1);
  if (const std::size_t end = glob.find(']'); glob.starts_with('[') && end != glob.npos) {
    return emit(glob.substr(0, end + 1), end + 1);
  }
  if (glob.starts_with('{')) {
    ++open_braces;
    return emit("(?:", 1);
  }
  if (open_braces > 0 && glob.starts_with(',')) return emit("|", 1);
  if (open_braces > 0 && glob.starts_with('}')) {
    --open_braces;
    return emit(")", 1);
  }
  const std::size_t escape = glob.starts_with('\\') && glob.size() > 1 ? 1 : 0;
  return emit(RE2::QuoteMeta(std::string(1, glob[escape])), escape + 1);
}

std::string regex_of_glob(std::string_view glob) {
  std::string regex = "(?s)";
  int open_braces = 0;
  while (!glob.empty()) glob.remove_prefix(translate_glob_piece(glob, open_braces, regex));
  return regex;
}

Value call_fileset(const Call& call) {
  const std::string glob = clean_path(call.string(1));
  call.budget().spend(cost::mistake * glob.size());
  // Only the folder that comes before the first wildcard is searched.
  const std::string fixed = glob.substr(0, glob.rfind('/', glob.find_first_of("*?[{\\")) + 1);
  const std::string wild = glob.substr(fixed.size());
  const RE2 pattern(regex_of_glob(wild), RE2::Quiet);
  if (!pattern.ok()) throw ArgumentError(1, "a bracket or a brace in the pattern is wrong");
  const std::size_t depth =
      wild.find("**") != std::string::npos
          ? max_nesting
          : static_cast<std::size_t>(std::count(wild.begin(), wild.end(), '/')) + 1;
  const std::string folder = clean_path(path_argument(call)) + "/" + fixed;
  Items matches;
  for (const std::string& path : call.files().list(folder, depth, call.budget())) {
    if (RE2::FullMatch(path, pattern)) matches.push_back(text_value(fixed + path));
  }
  return Value::sequence(Value::Kind::set, std::move(matches));
}

}  // namespace

std::span<const Function> file_functions() {
  static constexpr Function functions[] = {
      {"abspath", 1, 1, call_abspath},       {"basename", 1, 1, call_basename},
      {"dirname", 1, 1, call_dirname},       {"file", 1, 1, call_file},
      {"filebase64", 1, 1, call_filebase64}, {"fileexists", 1, 1, call_fileexists},
      {"fileset", 2, 2, call_fileset},       {"pathexpand", 1, 1, call_pathexpand},
  };
  return functions;
}

}  // namespace hcl
