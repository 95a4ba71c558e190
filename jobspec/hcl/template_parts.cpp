#include "jobspec/hcl/template_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "jobspec/support/unicode.hpp"

namespace hcl {
namespace {

using PartKind = TemplatePart::Kind;

void apply_strip_markers(TemplateParts& parts) {
  for (std::size_t index = 0; index + 1 < parts.size(); ++index) {
    TemplatePart& left = parts[index];
    TemplatePart& right = parts[index + 1];
    if (right.strips_before) left.text.resize(jobspec::trim_end(left.text).size());
    if (left.strips_after) right.text = std::string(jobspec::trim_start(right.text));
  }
}

std::size_t indent_of(std::string_view line) {
  return jobspec::graphemes(line.substr(0, line.size() - jobspec::trim_start(line).size())).size();
}

// Blank lines neither count nor change.
void remove_common_indent(TemplateParts& parts) {
  std::vector<std::string*> lines;
  std::size_t common = std::numeric_limits<std::size_t>::max();
  bool starts_line = true;
  for (TemplatePart& part : parts) {
    const bool ends_line = part.text.ends_with('\n');
    if (starts_line && !(ends_line && jobspec::trim_start(part.text).empty())) {
      common = std::min(common, indent_of(part.text));
      lines.push_back(&part.text);
    }
    starts_line = ends_line;
  }
  for (std::string* line : lines) {
    std::string_view rest = *line;
    for (std::size_t count = 0; count < common; ++count) {
      rest.remove_prefix(jobspec::first_character(rest).size);
    }
    line->erase(0, line->size() - rest.size());
  }
}

class TemplateAssembler {
 public:
  TemplateAssembler(Cursor& cursor, TemplateParts& parts, std::size_t start)
      : cursor_(cursor), parts_(parts), start_(start) {}

  Expression whole() {
    Expression text = run();
    if (next_ < parts_.size()) {
      throw SyntaxError{parts_[next_].offset, 2,
                        "this directive has no %{ if } or %{ for } to match"};
    }
    return text;
  }

 private:
  [[nodiscard]] bool at(PartKind kind) const {
    return next_ < parts_.size() && parts_[next_].kind == kind;
  }

  // Reads up to the directive that ends the run.
  Expression run() {
    const NestingLevel level = cursor_.descend();
    Expression text{.kind = Expression::Kind::text};
    while (true) {
      if (at(PartKind::text)) {
        text.operands.push_back(plain_text());
      } else if (at(PartKind::interpolation)) {
        text.operands.push_back(std::move(parts_[next_++].expression));
      } else if (at(PartKind::if_start)) {
        text.operands.push_back(conditional(parts_[next_++]));
      } else if (at(PartKind::for_start)) {
        text.operands.push_back(loop(parts_[next_++]));
      } else {
        return cursor_.finish(std::move(text), start_);
      }
    }
  }

  Expression plain_text() {
    std::string text;
    while (at(PartKind::text)) text += parts_[next_++].text;
    return literal(Value::string(jobspec::normalized(std::move(text))), cursor_.span_from(start_));
  }

  Expression conditional(TemplatePart& opening) {
    Expression choice{.kind = Expression::Kind::conditional};
    choice.operands.push_back(std::move(opening.expression));
    choice.operands.push_back(run());
    const bool has_else = at(PartKind::if_else);
    if (has_else) ++next_;
    choice.operands.push_back(has_else ? run() : literal(Value::string(""), {}));
    close(opening, PartKind::if_end, "if");
    return cursor_.finish(std::move(choice), opening.offset);
  }

  Expression loop(TemplatePart& opening) {
    opening.expression.operands.push_back(run());
    close(opening, PartKind::for_end, "for");
    Expression joined{.kind = Expression::Kind::joined};
    joined.operands.push_back(cursor_.finish(std::move(opening.expression), opening.offset));
    return cursor_.finish(std::move(joined), opening.offset);
  }

  void close(const TemplatePart& opening, PartKind closing, std::string_view keyword) {
    if (!at(closing)) {
      throw SyntaxError{opening.offset, 2, fmt::format("this {0} has no %{{ end{0} }}", keyword)};
    }
    ++next_;
  }

  Cursor& cursor_;
  TemplateParts& parts_;
  std::size_t start_;
  std::size_t next_ = 0;
};

}  // namespace

Expression assemble_template(Cursor& cursor, TemplateParts parts, Indent indent,
                             std::size_t start) {
  if (parts.empty()) return literal(Value::string(""), cursor.span_from(start));
  // A lone interpolation keeps the type of its value.
  if (parts.size() == 1 && parts.front().kind == PartKind::interpolation) {
    Expression lone{.kind = Expression::Kind::parentheses};
    lone.operands.push_back(std::move(parts.front().expression));
    return lone;
  }
  apply_strip_markers(parts);
  if (indent == Indent::removed) remove_common_indent(parts);
  Expression text = TemplateAssembler(cursor, parts, start).whole();
  const bool is_plain =
      text.operands.size() == 1 && text.operands.front().kind == Expression::Kind::literal;
  return is_plain ? std::move(text.operands.front()) : std::move(text);
}

}  // namespace hcl
