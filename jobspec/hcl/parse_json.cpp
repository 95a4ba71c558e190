#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/hcl/parse.hpp"
#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

// The library's events carry no position, so this iterator tells how far it has read.
struct TrackedByte {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* byte;
  std::size_t* bytes_read;

  reference operator*() const { return *byte; }
  bool operator==(const TrackedByte& other) const { return byte == other.byte; }
  TrackedByte& operator++() {
    ++byte;
    ++*bytes_read;
    return *this;
  }
};

// The cause, without the library's error number, position and echo of the input.
std::string json_cause(std::string_view what) {
  const std::size_t dash = what.find(" - ");
  what.remove_prefix(dash != std::string_view::npos ? dash + 3 : what.find(' ') + 1);
  return std::string(what.substr(0, what.find("; last read")));
}

// The member functions that give a bool are the library's SAX interface.
class JsonBuilder {
 public:
  JsonBuilder(const Input& input, Budget& budget, Diagnostics& diagnostics)
      : input_(input), budget_(budget), diagnostics_(diagnostics) {}

  std::optional<Expression> build() {
    const char* begin = input_.text.data();
    const TrackedByte first{begin, &bytes_read_};
    const TrackedByte last{begin + input_.text.size(), &bytes_read_};
    if (!nlohmann::json::sax_parse(first, last, this)) return std::nullopt;
    return std::move(root_);
  }

  bool null() { return add(literal({}, next_span())); }
  bool boolean(bool truth) { return add(literal(Value::boolean(truth), next_span())); }
  bool number_integer(std::int64_t number) { return add_number(std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) { return add_number(std::to_string(number)); }
  bool number_float(double /*rounded*/, const std::string& text) { return add_number(text); }
  bool string(std::string& text) { return add(literal(Value::string(text), next_span())); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Expression::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Expression::Kind::tuple); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& text) {
    const Span span = next_span();
    const bool is_comment = text == "//";  // In HCL's JSON syntax.
    if (!is_comment && !open_.back().keys.insert(text).second) {
      report({span, fmt::format("{} is set twice in this object", quote(text))});
    }
    return add(literal(Value::string(text), span));
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) {
    const std::size_t offset = std::min(position > 0 ? position - 1 : 0, input_.text.size());
    report({input_.span(offset, 1), "this is not valid JSON: " + json_cause(error.what()),
            hint_at(offset)});
    return false;
  }

 private:
  struct Open {
    Expression collection;
    std::set<std::string> keys;
  };

  [[nodiscard]] std::string hint_at(std::size_t offset) const {
    const std::string_view found = input_.text.substr(offset, 1);
    const std::string_view before = jobspec::trim_end(input_.text.substr(0, offset));
    if (found == "/" || found == "#") return "JSON has no comments";
    if (found == "'") return "JSON's strings need double quotes";
    if ((found == "}" || found == "]") && before.ends_with(',')) return "drop the last comma";
    return jobspec::lookalike_hint(input_.text, offset);
  }

  // The token that the library has just read. After a number it has looked one byte further.
  Span next_span() {
    const std::string_view read = input_.text.substr(0, bytes_read_);
    const std::size_t start =
        std::min(read.find_first_not_of(" \t\r\n,:", token_end_), read.size());
    const bool is_number = read.substr(start, 1).find_first_of("-0123456789") == 0;
    token_end_ = is_number ? read.find_last_of("0123456789") + 1 : read.size();
    return input_.span(start, token_end_ - start);
  }

  void report(jobspec::Diagnostic diagnostic) {
    budget_.spend(cost::mistake, diagnostic.span);
    diagnostics_.push_back(std::move(diagnostic));
  }

  bool add_number(const std::string& text) {
    const Span span = next_span();
    const std::optional<Number> number = parse_number(text);
    if (!number) report({span, "this number is too large or too long to keep"});
    return number && add(literal(Value::number(*number), span));
  }

  bool add(Expression value) {
    budget_.spend(cost::syntax, value.span);
    if (open_.empty()) {
      root_ = std::move(value);
    } else {
      open_.back().collection.operands.push_back(std::move(value));
    }
    return true;
  }

  bool open(Expression::Kind kind) {
    open_.push_back({{.kind = kind, .span = next_span()}});
    require_nesting(open_.size(), open_.back().collection.span);
    return true;
  }

  bool close() {
    token_end_ = bytes_read_;
    Expression collection = std::move(open_.back().collection);
    open_.pop_back();
    return add(std::move(collection));
  }

  const Input& input_;
  Budget& budget_;
  Diagnostics& diagnostics_;
  std::size_t bytes_read_ = 0;
  std::size_t token_end_ = 0;
  std::vector<Open> open_;
  Expression root_;
};

}  // namespace

std::optional<Expression> parse_json(const Input& input, Budget& budget, Diagnostics& diagnostics) {
  return JsonBuilder(input, budget, diagnostics).build();
}

}  // namespace hcl
