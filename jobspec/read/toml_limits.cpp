#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "jobspec/read/toml.hpp"

namespace jobspec {
namespace {

// The library searches its tables one by one.
constexpr std::size_t max_toml_tables = 50000;
// Each part of a header may make a table, but the first few mostly name tables that exist.
constexpr std::size_t usual_header_depth = 10;

// The offset after the string that starts at `start`.
std::size_t past_toml_string(std::string_view text, std::size_t start) {
  const char mark = text[start];
  const std::string triple(3, mark);
  const bool is_multiline = text.substr(start).starts_with(triple);
  std::size_t at = start + (is_multiline ? 3 : 1);
  for (; at < text.size(); ++at) {
    if (mark == '"' && text[at] == '\\') {
      ++at;
    } else if (!is_multiline && (text[at] == mark || text[at] == '\n')) {
      return at + 1;
    } else if (is_multiline && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(mark, at), text.size());
    }
  }
  return text.size();
}

// Follows the brackets and the dotted keys, without telling good TOML from bad.
class TomlGauge {
 public:
  explicit TomlGauge(hcl::Budget& budget) : budget_(budget) {}

  void see(char c, const Span& span) {
    if (c == '.' && ++dots_ > usual_header_depth) ++tables_;
    if (c == '=') {
      tables_ += dots_;
      key_depth_ = dots_;
    }
    if (c == '[' || c == '{') {
      if (starts_line_ && outer_depths_.empty()) ++tables_;
      outer_depths_.push_back(depth_);
      depth_ += std::exchange(key_depth_, 0) + 1;
    }
    if ((c == ']' || c == '}') && !outer_depths_.empty()) {
      depth_ = outer_depths_.back();
      outer_depths_.pop_back();
    }
    if (c == '=' || c == ',' || c == '[' || c == '{') budget_.spend(hcl::cost::node, span);
    if (c == ',' || c == '\n') key_depth_ = 0;
    if (c == ',' || c == '\n' || c == '=') dots_ = 0;
    if (c != ' ' && c != '\t') starts_line_ = c == '\n';

    hcl::require_nesting(depth_ + dots_, span);
    if (tables_ > max_toml_tables) {
      throw hcl::LimitExceeded(
          fmt::format("this file is past the limit of {} tables and dotted keys", max_toml_tables),
          span);
    }
  }

 private:
  hcl::Budget& budget_;
  std::vector<std::size_t> outer_depths_;
  std::size_t depth_ = 0;
  std::size_t dots_ = 0;
  std::size_t key_depth_ = 0;
  std::size_t tables_ = 0;
  bool starts_line_ = true;
};

}  // namespace

void require_toml_within_limits(const std::shared_ptr<const Source>& source, hcl::Budget& budget) {
  const std::string_view text = source->text;
  TomlGauge gauge(budget);
  Span span{source, 0, 1};
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    span.offset = static_cast<std::uint32_t>(at);
    gauge.see(c, span);
    if (c == '#') {
      at = text.find('\n', at);
    } else {
      at = c == '"' || c == '\'' ? past_toml_string(text, at) : at + 1;
    }
  }
}

}  // namespace jobspec
