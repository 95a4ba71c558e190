#include "jobspec/read/toml.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace jobspec {
namespace {

// The library counts lines and characters; a span counts bytes.
class TomlPositions {
 public:
  explicit TomlPositions(std::shared_ptr<const Source> source) : source_(std::move(source)) {
    const std::string_view text = source_->text;
    for (std::size_t at = 0; at < text.size(); at += first_character(text.substr(at)).size) {
      if (at == 0 || text[at - 1] == '\n') first_characters_.push_back(offsets_.size());
      offsets_.push_back(static_cast<std::uint32_t>(at));
    }
    offsets_.push_back(static_cast<std::uint32_t>(text.size()));
  }

  [[nodiscard]] Span span(const toml::source_region& region) const {
    const std::uint32_t begin = offset(region.begin);
    return {source_, begin, std::max(offset(region.end), begin) - begin};
  }

 private:
  [[nodiscard]] std::uint32_t offset(const toml::source_position& position) const {
    if (!position) return 0;
    if (position.line > first_characters_.size()) return offsets_.back();
    const std::size_t character = first_characters_[position.line - 1] + position.column - 1;
    return offsets_[std::min(character, offsets_.size() - 1)];
  }

  std::shared_ptr<const Source> source_;
  std::vector<std::size_t> first_characters_;  // Of each line.
  std::vector<std::uint32_t> offsets_;         // Of each character.
};

class TomlTranslator {
 public:
  TomlTranslator(const TomlPositions& positions, DataStrings& strings, hcl::Budget& budget,
                 Diagnostics& diagnostics)
      : positions_(positions), strings_(strings), budget_(budget), diagnostics_(diagnostics) {}

  hcl::Expression translate(const toml::node& node) {
    const Span span = positions_.span(node.source());
    const hcl::NestingLevel level(depth_, span);
    budget_.spend(hcl::cost::syntax, span);
    if (const auto* table = node.as_table()) return translate_table(*table, span);
    if (const auto* array = node.as_array()) return translate_array(*array, span);
    if (const auto* text = node.as_string()) return strings_.as_template(text->get(), span);
    if (const auto* truth = node.as_boolean()) {
      return hcl::literal(hcl::Value::boolean(truth->get()), span);
    }
    if (const auto* integer = node.as_integer()) {
      return hcl::literal(hcl::Value::number(static_cast<hcl::Number>(integer->get())), span);
    }
    if (const auto* real = node.as_floating_point()) {
      if (std::fabs(real->get()) < hcl::largest_number) {
        return hcl::literal(hcl::Value::number(hcl::from_double(real->get())), span);
      }
      return refuse(span, "a jobspec has no use for this number");
    }
    return refuse(span, "a jobspec has no dates or times");
  }

 private:
  hcl::Expression refuse(const Span& span, const char* message) {
    budget_.spend(hcl::cost::mistake, span);
    diagnostics_.push_back({span, message, "put it in quotes to keep it as text"});
    return hcl::literal(hcl::Value::invalid(), span);
  }

  hcl::Expression translate_table(const toml::table& table, const Span& span) {
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [key, value] : table) members.emplace_back(&key, &value);
    std::sort(members.begin(), members.end(), [](const auto& a, const auto& b) {
      return a.first->source().begin < b.first->source().begin;
    });
    hcl::Expression object{.kind = hcl::Expression::Kind::object, .span = span};
    object.operands.reserve(members.size() * 2);
    for (const auto& [key, value] : members) {
      object.operands.push_back(strings_.as_template(key->str(), positions_.span(key->source())));
      object.operands.push_back(translate(*value));
    }
    return object;
  }

  hcl::Expression translate_array(const toml::array& array, const Span& span) {
    hcl::Expression tuple{.kind = hcl::Expression::Kind::tuple, .span = span};
    tuple.operands.reserve(array.size());
    for (const toml::node& item : array) tuple.operands.push_back(translate(item));
    return tuple;
  }

  const TomlPositions& positions_;
  DataStrings& strings_;
  hcl::Budget& budget_;
  Diagnostics& diagnostics_;
  std::size_t depth_ = 0;
};

std::string toml_hint(std::string_view cause, const Span& span) {
  if (std::string hint = lookalike_hint(span.source->text, span.offset); !hint.empty()) return hint;
  const auto mentions = [cause](std::string_view words) { return cause.find(words) != cause.npos; };
  if (mentions("escape sequence")) return "write \\\\ for a backslash, or use 'single quotes'";
  if (mentions("inline table") && mentions("\\n")) {
    return "an inline table must fit on one line: use a [table] header for a long one";
  }
  if (mentions("parsing value") || mentions("parsing boolean") || mentions("parsing floating") ||
      mentions("parsing decimal")) {
    return "if the value is text, put it in quotes";
  }
  return {};
}

Diagnostic toml_mistake(const toml::parse_error& error, const TomlPositions& positions) {
  const std::string cause = replace_all(error.description(), "Error while", "while");
  const Span span = positions.span(error.source());
  return {span, "this is not valid TOML: " + cause, toml_hint(cause, span)};
}

}  // namespace

std::optional<hcl::Expression> parse_toml(const std::shared_ptr<const Source>& source,
                                          DataStrings& strings, hcl::Budget& budget,
                                          Diagnostics& diagnostics) {
  require_toml_within_limits(source, budget);
  const TomlPositions positions(source);
  try {
    const toml::table root = toml::parse(source->text);
    return TomlTranslator(positions, strings, budget, diagnostics).translate(root);
  } catch (const toml::parse_error& error) {
    diagnostics.push_back(toml_mistake(error, positions));
    return std::nullopt;
  }
}

}  // namespace jobspec
