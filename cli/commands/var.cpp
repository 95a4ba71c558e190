#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/views/json.hpp"
#include "control/client.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/self.hpp"

// A value may be a secret, so no message here quotes one, or anything that may be one.
namespace cli {
namespace {

std::string variable_path(std::string_view typed) {
  while (typed.starts_with('/')) typed.remove_prefix(1);
  while (typed.ends_with('/')) typed.remove_suffix(1);
  if (typed.empty() || typed.find('=') != std::string_view::npos ||
      jobspec::printable(typed) != typed) {
    throw std::runtime_error("the first argument must be a path, such as nomad/jobs/web");
  }
  return std::string(typed);
}

std::string item_value(const std::string& typed) {
  if (typed == "-") return read_input(typed);
  if (typed.starts_with('@')) {
    if (!os::exists(typed.substr(1))) {
      throw std::runtime_error("a value starts with @ but names no file; for a plain @, write \\@");
    }
    return os::read_file(typed.substr(1));
  }
  return typed.starts_with("\\@") ? typed.substr(1) : typed;
}

jobspec::StringMap items_of_word(const std::string& word, std::size_t place) {
  if (word == "-") return items_from_json(read_input(word), "standard input");
  if (word.starts_with('@')) return items_from_json(os::read_file(word.substr(1)), word.substr(1));
  const std::size_t equals = word.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw std::runtime_error(fmt::format("item {} is none of KEY=VALUE, @FILE and -", place));
  }
  return {{word.substr(0, equals), item_value(word.substr(equals + 1))}};
}

jobspec::StringMap read_items(std::span<const std::string> words) {
  const auto reads_input = [](const std::string& word) {
    return word.substr(word.find('=') + 1) == "-";
  };
  if (std::ranges::count_if(words, reads_input) > 1) {
    throw std::runtime_error("only one item can come from standard input");
  }
  jobspec::StringMap items;
  for (std::size_t index = 0; index < words.size(); ++index) {
    for (auto& [key, value] : items_of_word(words[index], index + 1)) items[key] = std::move(value);
  }
  if (items.empty()) throw std::runtime_error("a variable needs at least one item");
  return items;
}

jobspec::Strings keys_of(const jobspec::StringMap& items) {
  jobspec::Strings keys;
  for (const auto& [key, value] : items) keys.push_back(key);
  return keys;
}

int var_put(const Arguments& arguments) {
  os::set_title("runner var put");
  const model::Wall now = std::chrono::system_clock::now();
  const model::Variable variable{variable_path(arguments.operands[0]),
                                 read_items(std::span(arguments.operands).subspan(1)), now, now};
  store::Store store = store::Store::open_for_writing(arguments.data_dir());
  const std::optional<model::Variable> old = store.put_variable(variable);
  control::announce_catalog_change(store);
  say(fmt::format("{} variable \"{}\".", old ? "Updated" : "Created", variable.path));
  if (old && !arguments.has("force")) {
    jobspec::Strings dropped = keys_of(old->items);
    std::erase_if(dropped, [&](const std::string& key) { return variable.items.contains(key); });
    if (!dropped.empty()) report_warning("it no longer has " + jobspec::join(dropped, ", "));
  }
  return 0;
}

std::vector<model::Variable> variables_under(const Arguments& arguments, std::string_view prefix) {
  std::optional<store::Store> store = store::Store::open_for_reading(arguments.data_dir());
  if (!store) return {};
  return store->variables(prefix);
}

model::Variable find_variable(const Arguments& arguments) {
  const std::string path = variable_path(arguments.operands[0]);
  jobspec::Strings paths;
  for (model::Variable& variable : variables_under(arguments, "")) {
    if (variable.path == path) return std::move(variable);
    paths.push_back(variable.path);
  }
  throw std::runtime_error(no_such("variable", path, paths));
}

int var_get(const Arguments& arguments) {
  arguments.forbid_with("item", {"json"});
  const model::Variable variable = find_variable(arguments);
  if (const std::optional<std::string> key = arguments.value("item")) {
    if (!variable.items.contains(*key)) {
      throw std::runtime_error(no_such("item", *key, keys_of(variable.items)));
    }
    print(variable.items.at(*key));
  } else {
    print(arguments.has("json") ? variable_json(variable) : variable_screen(variable));
  }
  return 0;
}

int var_list(const Arguments& arguments) {
  std::string prefix = arguments.operand(0).value_or("");
  prefix.erase(0, prefix.find_first_not_of('/'));  // As a path loses them when it is stored.
  const auto variables = variables_under(arguments, prefix);
  print(arguments.has("json") ? variable_list_json(variables) : variable_list_screen(variables));
  return 0;
}

int var_purge(const Arguments& arguments) {
  const std::string path = find_variable(arguments).path;
  store::Store store = store::Store::open_for_writing(arguments.data_dir());
  store.remove_variable(path);
  control::announce_catalog_change(store);
  say(fmt::format("Purged variable \"{}\".", path));
  return 0;
}

}  // namespace

void add_var_commands(Commands& commands) {
  commands.push_back(
      {.name = "var put",
       .summary = "Store a variable for templates to read",
       .description = "All of its old items are replaced. Templates read it with "
                      "nomadVar, secret or key, and are rendered again when it changes. To keep "
                      "a secret out of the shell's history and the process list, give it in a "
                      "file or on standard input. Each ITEM is one of:\n"
                      "  KEY=VALUE   the value itself; write \\@ for a leading @\n"
                      "  KEY=@FILE   every byte of a file\n"
                      "  KEY=-       every byte of standard input\n"
                      "  @FILE or -  a JSON object of items",
       .operands = {{"PATH"}, {"ITEM", Operand::Kind::text, Operand::Count::some}},
       .flags = {{"force", "", "Do not warn of the items that this drops"}},
       .run = var_put});
  commands.push_back({.name = "var get",
                      .summary = "Print a variable, with its values",
                      .operands = {{"PATH"}},
                      .flags = {json_flag, {"item", "KEY", "Print this one value, byte for byte"}},
                      .run = var_get});
  commands.push_back({.name = "var list",
                      .summary = "List the variables, without their values",
                      .operands = {{"PREFIX", Operand::Kind::text, Operand::Count::optional}},
                      .flags = {json_flag},
                      .run = var_list});
  commands.push_back({.name = "var purge",
                      .summary = "Remove a variable",
                      .operands = {{"PATH"}},
                      .run = var_purge});
}

}  // namespace cli
