#include "shim/line_matcher.hpp"

#include <re2/re2.h>

namespace shim {

LineMatcher::LineMatcher(const std::string& expression)
    : expression_(std::make_unique<re2::RE2>(expression, re2::RE2::Quiet)) {}

LineMatcher::~LineMatcher() = default;

bool LineMatcher::feed(std::string_view bytes) {
  constexpr std::size_t longest_line = std::size_t{64} << 10;
  while (!bytes.empty()) {
    const std::size_t end = bytes.find('\n');
    unfinished_.append(bytes.substr(0, end));
    const std::size_t length = unfinished_.size() - (unfinished_.ends_with('\r') ? 1 : 0);
    if (re2::RE2::PartialMatch({unfinished_.data(), length}, *expression_)) return true;
    if (end == std::string_view::npos) break;
    unfinished_.clear();
    bytes.remove_prefix(end + 1);
  }
  if (unfinished_.size() > longest_line)
    unfinished_.erase(0, unfinished_.size() - longest_line / 2);
  return false;
}

}  // namespace shim
