#include "templates/function.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/support/text.hpp"
#include "templates/format.hpp"

namespace templates {
namespace {

constexpr std::size_t max_spent = std::size_t{256} << 20;

using FunctionsByName = std::map<std::string_view, const Function*>;

FunctionsByName by_name(std::initializer_list<Functions> groups) {
  FunctionsByName all;
  for (const Functions group : groups) {
    for (const Function& function : group) all.emplace(function.name, &function);
  }
  return all;
}

const FunctionsByName& functions_of(Library library) {
  static const FunctionsByName sockaddr = by_name({builtin_functions(), sockaddr_functions()});
  static const FunctionsByName nomad =
      by_name({builtin_functions(), collection_functions(), encoding_functions(), host_functions(),
               number_functions(), pattern_functions(), service_functions(), string_functions(),
               variable_functions()});
  return library == Library::sockaddr ? sockaddr : nomad;
}

std::string advice_for(Library library, std::string_view name) {
  if (name == "connect" || name == "caLeaf" || name == "caRoots") return "it needs Consul Connect";
  jobspec::Strings names;
  for (const auto& entry : functions_of(library)) names.emplace_back(entry.first);
  return jobspec::did_you_mean(name, names);
}

}  // namespace

void Session::spend(std::size_t units) {
  spent += units;
  if (spent > max_spent) throw Failure("the template takes too many steps");
}

void Session::wait_for(const std::string& path) {
  spend(missing.size() * weight_of_value);
  if (std::ranges::find(missing, path) == missing.end()) missing.push_back(path);
}

std::string Session::shown(std::string_view text) const {
  const std::string quoted = go_quoted(text);
  return source.find(quoted) != std::string::npos ? quoted : "(a computed name)";
}

const Function& find_function(Library library, std::string_view name) {
  const FunctionsByName& functions = functions_of(library);
  if (const auto found = functions.find(name); found != functions.end()) return *found->second;
  const std::string advice = advice_for(library, name);
  throw Failure(fmt::format("function {} not defined{}{}", go_quoted(name),
                            advice.empty() ? "" : ": ", advice));
}

void check_argument_count(const Function& function, std::size_t count) {
  if (count >= function.least && count <= function.most) return;
  const bool too_few = count < function.least;
  const char* bound = function.least == function.most ? "" : too_few ? "at least " : "at most ";
  const std::size_t wanted = too_few ? function.least : function.most;
  throw Failure(fmt::format("{} takes {}{} argument{}, not {}", function.name, bound, wanted,
                            wanted == 1 ? "" : "s", count));
}

Value invoke(const Function& function, const Call& call) try {
  if (function.is_instant) return function.run(call);
  for (const Value& argument : call.arguments) call.session.spend(argument.weight());
  Value result = function.run(call);
  call.session.spend(result.weight());
  return result;
} catch (const Failure& failure) {
  throw Failure(fmt::format("{}: {}", function.name, failure.what()));
}

}  // namespace templates
