#include "templates/function.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/support/text.hpp"
#include "templates/format.hpp"

namespace templates {
namespace {

constexpr std::size_t max_spent = std::size_t{256} << 20;

std::vector<Functions> groups_of(Library library) {
  if (library == Library::sockaddr) return {builtin_functions(), sockaddr_functions()};
  return {builtin_functions(), collection_functions(), encoding_functions(),
          host_functions(),    number_functions(),     pattern_functions(),
          service_functions(), string_functions(),     variable_functions()};
}

std::string advice_for(Library library, std::string_view name) {
  if (name == "connect" || name == "caLeaf" || name == "caRoots") return "it needs Consul Connect";
  jobspec::Strings names;
  for (const Functions group : groups_of(library)) {
    for (const Function& function : group) names.emplace_back(function.name);
  }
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
  for (const Functions group : groups_of(library)) {
    const auto found = std::ranges::find(group, name, &Function::name);
    if (found != group.end()) return *found;
  }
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
