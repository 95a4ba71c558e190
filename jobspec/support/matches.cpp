#include "jobspec/support/matches.hpp"

#include <algorithm>
#include <cctype>

#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace jobspec {

Matches::Matches(const RE2& pattern, std::string_view text)
    : pattern_(pattern),
      text_(text),
      groups_(static_cast<std::size_t>(pattern.NumberOfCapturingGroups()) + 1) {}

bool Matches::next() {
  const re2::StringPiece subject(text_.data(), text_.size());
  while (from_ <= text_.size() &&
         pattern_.Match(subject, from_, text_.size(), RE2::UNANCHORED, groups_.data(),
                        static_cast<int>(groups_.size()))) {
    const auto start = static_cast<std::size_t>(groups_[0].data() - text_.data());
    const std::size_t end = start + groups_[0].size();
    const bool counts = end > end_ || from_ == 0;
    gap_ = text_.substr(end_, start - end_);
    from_ = end_ = end;
    if (start == end) from_ += rest().empty() ? 1 : first_character(rest()).size;
    if (counts) return true;
  }
  return false;
}

void Matches::expand(std::string& out, std::string_view replacement, std::size_t limit) const {
  const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (std::size_t dollar = 0; (dollar = replacement.find('$')) != std::string_view::npos;) {
    if (out.size() > limit) return;
    out += replacement.substr(0, dollar);
    replacement.remove_prefix(dollar + 1);
    const std::size_t brace = replacement.starts_with('{') ? 1 : 0;
    const std::string_view inside = replacement.substr(brace);
    const std::string name(inside.begin(), std::ranges::find_if_not(inside, is_in_name));
    if (name.empty() || (brace == 1 && !inside.substr(name.size()).starts_with('}'))) {
      out += '$';
      if (replacement.starts_with('$')) replacement.remove_prefix(1);
    } else {
      out += group_named(name);
      replacement.remove_prefix(name.size() + (2 * brace));
    }
  }
  out += replacement;
}

std::string_view Matches::group(long long index) const {
  if (index < 0 || index >= std::ssize(groups_)) return {};
  const re2::StringPiece& piece = groups_[static_cast<std::size_t>(index)];
  return {piece.data(), piece.size()};
}

std::string_view Matches::group_named(const std::string& name) const {
  const auto& names = pattern_.NamedCapturingGroups();
  const auto named = names.find(name);
  return group(named != names.end() ? named->second : parse_integer(name).value_or(-1));
}

}  // namespace jobspec
