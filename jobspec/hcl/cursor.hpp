#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobspec/hcl/lexer.hpp"
#include "jobspec/hcl/parse.hpp"

// What the parsers of bodies, expressions and templates share.
namespace hcl {

// A mistake that the parser at hand cannot read past.
struct SyntaxError {
  std::size_t offset;
  std::size_t length;
  std::string message;
  std::string hint{};
};

// A place in the text. It looks ahead only when asked, since a template's text has no tokens.
class Cursor {
 public:
  Cursor(const Input& input, Budget& budget, Diagnostics& diagnostics)
      : input_(input), budget_(budget), diagnostics_(diagnostics) {}

  [[nodiscard]] Token peek();
  Token take();
  bool take_if(std::string_view symbol);
  // `purpose` ends the message: expected ")" PURPOSE.
  Token expect(std::string_view symbol, std::string_view purpose);
  Token expect_name(std::string_view what);
  void skip_newlines();

  [[nodiscard]] std::string_view text() const { return input_.text; }
  [[nodiscard]] std::string_view rest() const { return input_.text.substr(offset_); }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] std::size_t line_end(std::size_t offset) const;
  void move_to(std::size_t offset);

  [[nodiscard]] Span span(const Token& token) const;
  [[nodiscard]] Span span_from(std::size_t start) const;
  void spend(std::size_t units);
  [[nodiscard]] NestingLevel descend();

  // Completes an expression that runs from `start` to here.
  [[nodiscard]] Expression finish(Expression expression, std::size_t start);

  // Keeps only the first mistake of a line: the others most likely follow from it.
  void report(const SyntaxError& error);
  // Warns once a file.
  void warn(const SyntaxError& warning);
  [[nodiscard]] SyntaxError unexpected(const Token& token, std::string_view wanted) const;

  // Sets whether a newline is a token, for as long as it lives.
  class Newlines {
   public:
    enum class Mode { significant, skipped };
    Newlines(Cursor& cursor, Mode mode);
    Newlines(const Newlines&) = delete;
    Newlines& operator=(const Newlines&) = delete;
    ~Newlines() { cursor_.skips_newlines_ = previous_; }

   private:
    Cursor& cursor_;
    bool previous_;
  };

 private:
  const Input& input_;
  Budget& budget_;
  Diagnostics& diagnostics_;
  std::size_t offset_ = 0;
  std::size_t depth_ = 0;
  std::optional<Token> next_;
  std::optional<std::size_t> faulty_line_end_;
  bool skips_newlines_ = false;
  bool has_warned_ = false;
};

[[nodiscard]] Expression read_expression(Cursor& cursor);

// Reads `key, value in collection`, into a for_tuple whose filter is `true`.
[[nodiscard]] Expression read_for_header(Cursor& cursor);

// Each of these starts at the opening token.
[[nodiscard]] Expression read_quoted(Cursor& cursor);
[[nodiscard]] Expression read_heredoc(Cursor& cursor);
[[nodiscard]] Expression read_misquoted(Cursor& cursor);

}  // namespace hcl
