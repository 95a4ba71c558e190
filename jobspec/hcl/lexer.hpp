#pragma once

#include <cstddef>
#include <string_view>

namespace hcl {

struct Token {
  enum class Kind {
    name,
    number,
    symbol,
    quote,      // Only the opening mark: the template parser reads on from there.
    heredoc,    // `<<EOT` or `<<-EOT`, without its newline.
    misquoted,  // A whole string in single quotes, curly quotes or backticks.
    odd_space,  // A non-breaking space, or the like.
    open_comment,
    stray,
    newline,
    end,
  };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;

  [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }
  // Whether it is this symbol or keyword.
  [[nodiscard]] bool is(std::string_view wanted) const {
    return (kind == Kind::symbol || kind == Kind::name) && text == wanted;
  }
  [[nodiscard]] std::size_t end() const { return offset + text.size(); }
};

// The first token from `offset` on, past blanks and comments.
[[nodiscard]] Token scan(std::string_view text, std::size_t offset);

// The length of the name that starts the text, or 0.
[[nodiscard]] std::size_t name_length(std::string_view text);

}  // namespace hcl
