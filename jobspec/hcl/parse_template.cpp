#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "jobspec/hcl/template_parts.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

std::optional<TemplatePart::Kind> directive_kind(std::string_view keyword) {
  if (keyword == "if") return TemplatePart::Kind::if_start;
  if (keyword == "else") return TemplatePart::Kind::if_else;
  if (keyword == "endif") return TemplatePart::Kind::if_end;
  if (keyword == "for") return TemplatePart::Kind::for_start;
  if (keyword == "endfor") return TemplatePart::Kind::for_end;
  return std::nullopt;
}

// The first word after `${` or `%{`.
std::string_view first_word(std::string_view inside) {
  inside.remove_prefix(std::min(inside.find_first_not_of("~ \t\n"), inside.size()));
  return inside.substr(0, name_length(inside));
}

// Whether the text after `${` is plainly meant as HCL, so that a slip in it is worth reporting.
bool is_meant_as_hcl(std::string_view inside) {
  constexpr std::size_t reach = 1000;  // Or each slip could search the rest of the file.
  inside = inside.substr(0, reach);
  const std::string_view head = inside.substr(0, inside.find_first_of("}$"));
  const std::string_view word = first_word(head);
  if (!word.empty() && head.substr(head.find(word) + word.size()).starts_with('(')) return true;
  return head.find("var.") != std::string_view::npos ||
         head.find("local.") != std::string_view::npos;
}

// The name in a shell's ${name}, ${!name}, ${name:-x}, ${name/a/b}, ${name[*]} or ${1}, or "".
std::string_view shell_parameter(std::string_view inside) {
  if (inside.starts_with('!') || inside.starts_with('#')) inside.remove_prefix(1);
  const std::size_t digits = inside.find_first_not_of("0123456789");
  if (digits != std::string_view::npos && digits > 0) {
    return inside.substr(digits, 1).find_first_of("}:#%") == 0 ? inside.substr(0, digits) : "";
  }
  const std::string_view name = inside.substr(0, name_length(inside));
  const bool has_operator = inside.substr(name.size(), 1).find_first_of("}:=?+%#/^,@[*") == 0;
  return has_operator || name.ends_with('-') ? name : "";
}

// Reads the text between a template's delimiters.
class TemplateReader {
 public:
  enum class Style { quoted, heredoc, embedded };

  TemplateReader(Cursor& cursor, Style style) : cursor_(cursor), style_(style) {}

  // Stops before a newline, a closing quote or the end of the text.
  void read_line() {
    const std::string_view stops = style_ == Style::quoted ? "$%\n\\\"" : "$%\n";
    while (true) {
      keep(std::min(cursor_.rest().find_first_of(stops), cursor_.rest().size()));
      const std::string_view rest = cursor_.rest();
      if (rest.empty() || rest.front() == '\n' || rest.front() == '"') return;
      if (rest.front() == '\\') {
        read_escape();
      } else if (rest.starts_with("$${") || rest.starts_with("%%{")) {
        cursor_.move_to(cursor_.offset() + 1);
        keep(2);
      } else if (rest.substr(1).starts_with('{')) {
        read_sequence();
      } else {
        keep(1);
      }
    }
  }

  // Takes bytes as plain text.
  void keep(std::size_t count) {
    if (count == 0) return;
    open_text() += cursor_.rest().substr(0, count);
    cursor_.move_to(cursor_.offset() + count);
  }

  Expression assemble(Indent indent, std::size_t start) {
    Expression text = assemble_template(cursor_, std::move(parts_), indent, start);
    return is_spoilt_ ? literal(Value::invalid(), cursor_.span_from(start)) : std::move(text);
  }

  void spoil(const SyntaxError& error) {
    cursor_.report(error);
    is_spoilt_ = true;
  }

 private:
  std::string& open_text() {
    const bool is_open = !parts_.empty() && parts_.back().kind == TemplatePart::Kind::text &&
                         (style_ == Style::quoted || !parts_.back().text.ends_with('\n'));
    if (!is_open) add({.offset = cursor_.offset()});
    return parts_.back().text;
  }

  void add(TemplatePart part) {
    cursor_.spend(cost::syntax);
    parts_.push_back(std::move(part));
  }

  void read_escape() {
    constexpr std::string_view letters = "nrt\"\\";
    constexpr std::string_view meanings = "\n\r\t\"\\";
    const std::size_t start = cursor_.offset();
    const std::string_view letter = cursor_.rest().substr(1, 1);
    if (letter == "u" || letter == "U") return read_unicode_escape(letter == "u" ? 4 : 8);
    if (const std::size_t index = letters.find(letter);
        !letter.empty() && index != std::string_view::npos) {
      open_text() += meanings[index];
      return cursor_.move_to(start + 2);
    }
    spoil({start, 2, "this is not an escape sequence that HCL knows",
           letter == "$" ? "a plain $ needs no escape, and $${ gives ${"
                         : "write \\\\ for a backslash, or use a heredoc"});
    keep(1);
  }

  void read_unicode_escape(std::size_t length) {
    const std::string_view digits = cursor_.rest().substr(2, length);
    std::uint32_t code = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
    const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    if (static_cast<std::size_t>(end - digits.data()) != length || !is_character) {
      spoil({cursor_.offset(), 2,
             fmt::format("this escape sequence needs the {} hex digits of a character", length),
             "write \\\\ for a backslash"});
      return keep(1);
    }
    jobspec::append_character(open_text(), code);
    cursor_.move_to(cursor_.offset() + 2 + length);
  }

  // Reads `${…}` or `%{…}`.
  void read_sequence() {
    const std::size_t start = cursor_.offset();
    const std::string_view opener = cursor_.rest().substr(0, 2);
    const std::string_view inside = cursor_.rest().substr(2);
    if (style_ == Style::embedded && is_for_shell(opener, inside)) return keep(2);
    try {
      add(read_sequence_part(opener == "%{"));
    } catch (SyntaxError& error) {
      cursor_.spend(cost::mistake + cursor_.peek().end() - start);
      cursor_.move_to(start);
      keep(2);
      const bool is_hcl = is_meant_as_hcl(inside);
      if (style_ == Style::embedded && opener == "${" && !is_hcl) return;
      const bool ran_past_line =
          cursor_.rest().substr(0, error.offset - cursor_.offset()).find('\n') !=
          std::string_view::npos;
      if (ran_past_line && !is_hcl) error = {start, 2, "this is never closed"};
      if (!is_hcl)
        error.hint = fmt::format("to pass {0} on as text, write {1}{0}", opener, opener[0]);
      spoil(error);
    }
  }

  [[nodiscard]] bool is_for_shell(std::string_view opener, std::string_view inside) const {
    if (opener == "%{") return !directive_kind(first_word(inside));
    if (inside.starts_with('#')) return true;
    const std::string_view name = shell_parameter(inside);
    const bool is_hcl_name =
        name == "var" || name == "local" || name == "true" || name == "false" || name == "null" ||
        std::find(loop_names_.begin(), loop_names_.end(), name) != loop_names_.end();
    return !name.empty() && !is_hcl_name;
  }

  TemplatePart read_sequence_part(bool is_directive) {
    const Cursor::Newlines newlines(cursor_, Cursor::Newlines::Mode::skipped);
    TemplatePart part{.kind = TemplatePart::Kind::interpolation, .offset = cursor_.offset()};
    part.strips_before = cursor_.rest().substr(2).starts_with('~');
    cursor_.move_to(part.offset + (part.strips_before ? 3 : 2));
    if (is_directive) {
      read_directive(part);
    } else {
      part.expression = read_expression(cursor_);
    }
    part.strips_after = cursor_.take_if("~}");
    if (!part.strips_after) {
      cursor_.expect("}", is_directive ? "to end the directive" : "to end the interpolation");
    }
    if (!is_directive && !part.strips_before && !part.strips_after) {
      Expression interpolation{.kind = Expression::Kind::interpolation};
      interpolation.operands.push_back(std::move(part.expression));
      part.expression = cursor_.finish(std::move(interpolation), part.offset);
    }
    return part;
  }

  void read_directive(TemplatePart& part) {
    const std::optional<TemplatePart::Kind> kind = directive_kind(cursor_.peek().text);
    if (!kind) throw cursor_.unexpected(cursor_.peek(), "if, else, endif, for or endfor");
    cursor_.take();
    part.kind = *kind;
    if (part.kind == TemplatePart::Kind::if_start) part.expression = read_expression(cursor_);
    if (part.kind == TemplatePart::Kind::for_start) {
      part.expression = read_for_header(cursor_);
      loop_names_.push_back(part.expression.key_name);
      loop_names_.push_back(part.expression.name);
      require_nesting(loop_names_.size() / 2, cursor_.span_from(part.offset));
    }
    if (part.kind == TemplatePart::Kind::for_end && !loop_names_.empty()) {
      loop_names_.resize(loop_names_.size() - 2);
    }
  }

  Cursor& cursor_;
  Style style_;
  TemplateParts parts_;
  std::vector<std::string_view> loop_names_;  // Two for each `%{ for }` that is open.
  bool is_spoilt_ = false;
};

}  // namespace

Expression read_quoted(Cursor& cursor) {
  const std::size_t start = cursor.take().offset;
  TemplateReader reader(cursor, TemplateReader::Style::quoted);
  reader.read_line();
  if (cursor.rest().starts_with('"')) {
    cursor.move_to(cursor.offset() + 1);
  } else {
    throw SyntaxError{start, cursor.offset() - start,
                      "this string has no closing quote on its line"};
  }
  return reader.assemble(Indent::kept, start);
}

Expression read_heredoc(Cursor& cursor) {
  const Token opener = cursor.take();
  const bool is_indented = opener.text.starts_with("<<-");
  const std::string_view marker = opener.text.substr(is_indented ? 3 : 2);
  const std::string_view tail = cursor.rest().substr(0, cursor.rest().find('\n'));
  if (marker.empty() || !jobspec::trim(tail).empty()) {
    throw SyntaxError{opener.offset, opener.text.size(),
                      "a heredoc starts with <<NAME at the end of a line",
                      "put no quotes around the name, and nothing after it"};
  }
  if (!tail.empty() && tail != "\r") {
    cursor.report({opener.end(), tail.size(), "there is a space after the name of this heredoc",
                   "end the line right after the name"});
  } else if (!tail.empty()) {
    cursor.warn({opener.offset, opener.text.size(),
                 "this file has Windows (CRLF) line ends, and its heredocs keep them, as in Nomad",
                 "a shell script will not run with them: save the file with LF line ends"});
  }
  cursor.move_to(std::min(cursor.offset() + tail.size() + 1, cursor.text().size()));
  TemplateReader reader(cursor, TemplateReader::Style::heredoc);
  while (jobspec::trim(cursor.rest().substr(0, cursor.rest().find('\n'))) != marker) {
    reader.read_line();
    if (cursor.rest().empty()) {
      throw SyntaxError{opener.offset, opener.text.size(), "this heredoc is never closed",
                        fmt::format("end it with {} on a line of its own", marker)};
    }
    reader.keep(1);
  }
  cursor.move_to(cursor.line_end(cursor.offset()));
  return reader.assemble(is_indented ? Indent::removed : Indent::kept, opener.offset);
}

Expression read_misquoted(Cursor& cursor) {
  const Token token = cursor.take();
  std::string_view marks = "curly quotes";
  if (token.text.starts_with('\'')) marks = "single quotes";
  if (token.text.starts_with('`')) marks = "backticks";
  cursor.report({token.offset, token.text.size(), fmt::format("a string cannot be in {}", marks),
                 "use straight double quotes: \"…\""});
  return literal(Value::invalid(), cursor.span(token));
}

Expression parse_embedded_template(const Input& input, Budget& budget, Diagnostics& diagnostics) {
  Cursor cursor(input, budget, diagnostics);
  TemplateReader reader(cursor, TemplateReader::Style::embedded);
  try {
    for (reader.read_line(); !cursor.rest().empty(); reader.read_line()) reader.keep(1);
    return cursor.finish(reader.assemble(Indent::kept, 0), 0);
  } catch (const SyntaxError& error) {
    cursor.report(error);
    return literal(Value::invalid(), input.origin);
  }
}

}  // namespace hcl
