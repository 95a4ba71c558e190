#pragma once

#include <re2/re2.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace jobspec {

// The matches of a regular expression, one at a time and as Go finds them: an empty match that
// touches the one before it does not count. The pattern and the text must outlive it.
class Matches {
 public:
  Matches(const RE2& pattern, std::string_view text);

  // Moves to the next match, if there is one.
  [[nodiscard]] bool next();

  [[nodiscard]] std::string_view match() const { return group(0); }
  // The text between the match before and this one.
  [[nodiscard]] std::string_view gap() const { return gap_; }
  // The text after the latest match.
  [[nodiscard]] std::string_view rest() const { return text_.substr(end_); }

  // Appends the replacement, in which $1, $name and ${name} are groups and $$ is a dollar. It stops
  // once `out` has more than `limit` bytes, so that the caller can refuse it.
  void expand(std::string& out, std::string_view replacement, std::size_t limit) const;

 private:
  [[nodiscard]] std::string_view group(long long index) const;
  [[nodiscard]] std::string_view group_named(const std::string& name) const;

  const RE2& pattern_;
  std::string_view text_;
  std::vector<re2::StringPiece> groups_;
  std::string_view gap_;
  std::size_t from_ = 0;  // Where the next search starts.
  std::size_t end_ = 0;   // Of the latest match.
};

}  // namespace jobspec
