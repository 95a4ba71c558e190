#pragma once

#include <string_view>
#include <vector>

#include "templates/templates.hpp"

namespace templates {

struct Token {
  enum class Kind {
    text,      // Between actions, already trimmed.
    open,      // The left delimiter.
    close,     // The right delimiter.
    word,      // A function's name or a keyword.
    field,     // .Name
    variable,  // $name or $
    number,
    quoted,  // A string or a character, with its quotes.
    symbol,  // . | ( ) , = :=
    end,
  };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;
  bool follows_space = false;
};

// Drops comments. The last token is `end`. Throws a PlacedFailure.
[[nodiscard]] std::vector<Token> tokenize(std::string_view source, const Options& options);

}  // namespace templates
