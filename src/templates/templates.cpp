#include "templates/templates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "templates/characters.hpp"
#include "templates/syntax.hpp"

namespace templates {
namespace {

std::string describe(const PlacedFailure& failure, std::string_view source,
                     const Options& options) {
  const std::string_view before = source.substr(0, failure.offset);
  return fmt::format("{}:{}:{}: {}", options.name, std::ranges::count(before, '\n') + 1,
                     count_characters(before.substr(before.rfind('\n') + 1)) + 1, failure.what());
}

}  // namespace

Rendered render(std::string_view source, const Options& options, Lookups& lookups) {
  Session session{.source = source, .options = options, .lookups = lookups};
  try {
    std::string text = evaluate(parse(source, options, Library::nomad), session, {});
    if (session.missing.empty()) return {.text = std::move(text)};
  } catch (const PlacedFailure& failure) {
    // Rendering goes on past a missing variable, to name them all. What then fails may well
    // succeed once the variable is there.
    if (session.missing.empty()) throw std::runtime_error(describe(failure, source, options));
  }
  return {.missing = std::move(session.missing)};
}

std::optional<std::string> find_mistake(std::string_view source, const Options& options) {
  try {
    std::ignore = parse(source, options, Library::nomad);
    return std::nullopt;
  } catch (const PlacedFailure& failure) {
    return describe(failure, source, options);
  }
}

}  // namespace templates
