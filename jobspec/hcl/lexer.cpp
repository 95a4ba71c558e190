#include "jobspec/hcl/lexer.hpp"

#include <algorithm>
#include <array>

#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

constexpr std::array<std::string_view, 9> long_symbols{
    "...", "==", "!=", "<=", ">=", "&&", "||", "=>", "~}"};
constexpr std::string_view short_symbols = "{}[]()=,.:?+-*/%<>!";

bool has_digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

std::size_t past_digits(std::string_view text, std::size_t at) {
  while (has_digit_at(text, at)) ++at;
  return at;
}

std::size_t number_length(std::string_view text) {
  std::size_t end = past_digits(text, 0);
  if (has_digit_at(text, end + 1) && text[end] == '.') end = past_digits(text, end + 1);
  if (end + 1 < text.size() && (text[end] == 'e' || text[end] == 'E')) {
    const std::size_t digits = end + (text[end + 1] == '+' || text[end + 1] == '-' ? 2 : 1);
    if (has_digit_at(text, digits)) end = past_digits(text, digits);
  }
  return end;
}

std::size_t heredoc_length(std::string_view text) {
  const std::size_t marker = text.starts_with("<<-") ? 3 : 2;
  return marker + name_length(text.substr(marker));
}

bool is_wrong_quote(char32_t code) {
  return code == '\'' || code == '`' || jobspec::lookalike_name(code) == "curly quote";
}

std::size_t misquoted_length(std::string_view text) {
  const auto [opener, opener_size] = jobspec::first_character(text);
  std::size_t at = opener_size;
  while (at < text.size() && text[at] != '\n') {
    const auto [code, size] = jobspec::first_character(text.substr(at));
    at += size;
    const bool is_curly_mate =
        opener >= 0x80 && (code == '"' || (size > 1 && is_wrong_quote(code)));
    if (code == opener || is_curly_mate) break;
  }
  return at;
}

std::size_t past_blanks_and_comments(std::string_view text, std::size_t at) {
  while (true) {
    at = std::min(text.find_first_not_of(" \t\r", at), text.size());
    const std::string_view rest = text.substr(at);
    if (rest.starts_with('#') || rest.starts_with("//")) {
      return std::min(text.find('\n', at), text.size());
    }
    if (!rest.starts_with("/*")) return at;
    const std::size_t close = text.find("*/", at + 2);
    if (close == std::string_view::npos) return at;
    at = close + 2;
  }
}

}  // namespace

Token scan(std::string_view text, std::size_t offset) {
  offset = past_blanks_and_comments(text, offset);
  const std::string_view rest = text.substr(offset);
  const auto token = [&](Token::Kind kind, std::size_t length) {
    return Token{kind, rest.substr(0, length), offset};
  };
  if (rest.empty()) return token(Token::Kind::end, 0);
  if (rest.front() == '\n') return token(Token::Kind::newline, 1);
  if (rest.front() == '"') return token(Token::Kind::quote, 1);
  if (const std::size_t length = name_length(rest)) return token(Token::Kind::name, length);
  if (has_digit_at(rest, 0)) return token(Token::Kind::number, number_length(rest));
  if (rest.starts_with("<<")) return token(Token::Kind::heredoc, heredoc_length(rest));
  if (rest.starts_with("/*")) return token(Token::Kind::open_comment, rest.size());
  for (const std::string_view symbol : long_symbols) {
    if (rest.starts_with(symbol)) return token(Token::Kind::symbol, symbol.size());
  }
  if (short_symbols.find(rest.front()) != std::string_view::npos) {
    return token(Token::Kind::symbol, 1);
  }
  const auto [code, size] = jobspec::first_character(rest);
  if (is_wrong_quote(code)) return token(Token::Kind::misquoted, misquoted_length(rest));
  const bool is_odd_space = jobspec::lookalike_name(code).ends_with("space");
  return token(is_odd_space ? Token::Kind::odd_space : Token::Kind::stray, size);
}

std::size_t name_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const auto [code, size] = jobspec::first_character(text.substr(length));
    const bool may_start = code == '_' || jobspec::is_letter(code);
    if (!may_start && (length == 0 || (code != '-' && !jobspec::is_digit_or_mark(code)))) break;
    length += size;
  }
  return length;
}

}  // namespace hcl
