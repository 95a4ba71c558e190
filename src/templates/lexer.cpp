#include "templates/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobspec/support/unicode.hpp"
#include "templates/characters.hpp"
#include "templates/format.hpp"
#include "templates/value.hpp"

namespace templates {
namespace {

constexpr std::size_t max_tokens = 500'000;
constexpr std::string_view blanks = " \t\r\n";

bool is_blank(char letter) { return blanks.find(letter) != std::string::npos; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string_view or_else(std::string_view text, std::string_view fallback) {
  return text.empty() ? fallback : text;
}

class Lexer {
 public:
  Lexer(std::string_view source, const Options& options)
      : source_(source),
        left_(or_else(options.left_delimiter, "{{")),
        right_(or_else(options.right_delimiter, "}}")) {}

  std::vector<Token> run() {
    while (at_ < source_.size()) {
      read_text();
      if (at_ < source_.size()) read_action();
    }
    emit(Token::Kind::end, 0);
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] std::string_view rest(std::size_t ahead = 0) const {
    return source_.substr(std::min(at_ + ahead, source_.size()));
  }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return rest(ahead).empty() ? '\0' : source_[at_ + ahead];
  }
  [[nodiscard]] bool has_trim_marker(std::size_t ahead) const {
    return peek(ahead) == '-' && is_blank(peek(ahead + 1));
  }

  void emit(Token::Kind kind, std::size_t size) {
    tokens_.push_back({kind, rest().substr(0, size), at_, at_ > 0 && is_blank(source_[at_ - 1])});
    at_ += size;
  }

  void read_text() {
    const std::size_t size = std::min(rest().find(left_), rest().size());
    std::string_view text = rest().substr(0, size);
    if (has_trim_marker(size + left_.size())) {
      text = text.substr(0, text.find_last_not_of(blanks) + 1);
    }
    if (!text.empty()) tokens_.push_back({Token::Kind::text, text, at_});
    at_ += size;
  }

  bool skip_right_delimiter() {
    const bool trims = is_blank(peek()) && peek(1) == '-' && rest(2).starts_with(right_);
    if (!trims && !rest().starts_with(right_)) return false;
    at_ += right_.size() + (trims ? 2 : 0);
    while (trims && is_blank(peek())) ++at_;
    return true;
  }

  void read_action() {
    const std::size_t start = at_;
    at_ += left_.size() + (has_trim_marker(left_.size()) ? 2 : 0);
    if (rest().starts_with("/*")) return skip_comment(start);
    tokens_.push_back({Token::Kind::open, left_, start});
    std::size_t end = at_;
    for (; !skip_right_delimiter(); end = at_) {
      if (rest().empty()) throw PlacedFailure(start, "unclosed action");
      if (tokens_.size() > max_tokens) {
        throw PlacedFailure(
            at_, fmt::format("the template has more than {} words and symbols", max_tokens));
      }
      if (is_blank(peek())) {
        ++at_;
      } else {
        read_token();
      }
    }
    tokens_.push_back({Token::Kind::close, right_, end});
  }

  void skip_comment(std::size_t start) {
    const std::size_t size = rest(2).find("*/");
    if (size == std::string::npos) throw PlacedFailure(start, "unclosed comment");
    at_ += size + 4;
    if (!skip_right_delimiter()) throw PlacedFailure(at_, "comment ends before closing delimiter");
  }

  void read_token() {
    const char first = peek();
    if (first == '"' || first == '\'' || first == '`')
      return emit(Token::Kind::quoted, quoted_size());
    if (first == '$') return emit(Token::Kind::variable, 1 + name_size(1));
    if (is_digit(first) || first == '-' || first == '+' || (first == '.' && is_digit(peek(1)))) {
      return emit(Token::Kind::number, number_size());
    }
    if (first == '.' && name_size(1) > 0) return emit(Token::Kind::field, 1 + name_size(1));
    if (rest().starts_with(":=")) return emit(Token::Kind::symbol, 2);
    if (std::string_view(".|(),=").find(first) != std::string::npos) {
      return emit(Token::Kind::symbol, 1);
    }
    if (name_size(0) > 0) return emit(Token::Kind::word, name_size(0));
    throw PlacedFailure(at_, "unexpected " + go_quoted(first_characters(rest(), 1)) + " in action");
  }

  [[nodiscard]] std::size_t name_size(std::size_t ahead) const {
    const std::string_view text = rest(ahead);
    std::size_t size = 0;
    while (size < text.size()) {
      const auto [code, bytes] = jobspec::first_character(text.substr(size));
      if (code != '_' && !jobspec::is_letter(code) && !jobspec::is_digit_or_mark(code)) break;
      size += bytes;
    }
    return size;
  }

  // The parser judges whether it is a number.
  [[nodiscard]] std::size_t number_size() const {
    std::size_t size = 1;
    for (;; ++size) {
      const char letter = peek(size);
      const bool signs_exponent =
          (letter == '-' || letter == '+') && (peek(size - 1) == 'e' || peek(size - 1) == 'E');
      if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '.' && letter != '_' &&
          !signs_exponent) {
        return size;
      }
    }
  }

  [[nodiscard]] std::size_t quoted_size() const {
    const char quote = peek();
    for (std::size_t size = 1; size < rest().size(); ++size) {
      if (peek(size) == quote) return size + 1;
      if (quote == '`') continue;
      if (peek(size) == '\\') ++size;
      if (peek(size) == '\n') break;
    }
    throw PlacedFailure(at_, "unterminated quoted string");
  }

  std::string_view source_;
  std::string_view left_;
  std::string_view right_;
  std::size_t at_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source, const Options& options) {
  return Lexer(source, options).run();
}

}  // namespace templates
