#include <fmt/core.h>

#include <cctype>

#include "jobspec/schema/blocks.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/validate/rules.hpp"

namespace jobspec {
namespace {

std::string as_hint(std::string_view summary) {
  std::string hint(summary.substr(0, summary.size() - (summary.ends_with('.') ? 1 : 0)));
  if (!hint.empty()) hint.front() = static_cast<char>(std::tolower(hint.front()));
  return hint;
}

void check_allowed(const Field& field, const Node& value, Findings& findings) {
  if (value.text.empty() || field.allows(value.text)) return;
  const Strings words = field.allowed_values();
  std::string hint = did_you_mean(value.text, words);
  if (value.text.starts_with("${") && value.text.ends_with('}')) hint = "put the word in quotes";
  findings.error(value.span,
                 fmt::format("{} must be {}{}, not \"{}\"", field.name,
                             words.size() > 1 ? "one of " : "", join(words, ", "), value.text),
                 std::move(hint));
}

void check_range(const Field& field, const Node& value, Findings& findings) {
  const std::optional<long long> number = parse_integer(value.text);
  if (!number) return;
  if (*number < 0 && field.min >= 0) {
    findings.error(value.span, fmt::format("{} may not be negative", field.name));
  } else if (*number < field.min && field.type == Type::duration) {
    findings.error(value.span, fmt::format("{} must be longer than zero", field.name));
  } else if (*number < field.min) {
    findings.error(value.span,
                   fmt::format("{} must be at least {}, not {}", field.name, field.min, *number));
  } else if (*number > field.max && field.type != Type::duration) {
    findings.error(value.span,
                   fmt::format("{} must be at most {}, not {}", field.name, field.max, *number));
  }
}

void check_plausible_duration(const Field& field, const Node& value, Findings& findings) {
  constexpr long long millisecond = 1'000'000;
  const long long nanoseconds = parse_integer(value.text).value_or(0);
  if (nanoseconds <= 0 || nanoseconds >= millisecond) return;
  findings.warn(
      value.span, fmt::format("{} is only {} nanoseconds", field.name, nanoseconds),
      fmt::format("a bare number is nanoseconds: write \"{}s\" for seconds", nanoseconds));
}

// The kernel would cut a name, an argument or a variable short at one.
void check_no_nul(const Field& field, const Node& value, Findings& findings) {
  const auto check = [&](const std::string& text, const Span& span) {
    if (text.find('\0') == std::string::npos) return;
    findings.error(span, fmt::format("{} may not hold a NUL character", field.name));
  };
  check(value.text, value.span);
  for (const Node& item : value.items) check_no_nul(field, item, findings);
  for (const Member& member : value.members) {
    check(member.key, member.key_span);
    check_no_nul(field, member.value, findings);
  }
}

void check_value(const Field& field, const Node& value, Findings& findings) {
  if (value.kind == Node::Kind::invalid) return;
  check_allowed(field, value, findings);
  if (field.type == Type::integer || field.type == Type::duration)
    check_range(field, value, findings);
  if (field.type == Type::duration) check_plausible_duration(field, value, findings);
  if (field.type == Type::integer_map) {
    for (const Member& member : value.members) check_range(field, member.value, findings);
  }
  const bool holds_bytes = field.name == "data" || field.name == "body";
  if (!holds_bytes && field.type != Type::free_form) check_no_nul(field, value, findings);
}

void check_required(const Block& block, Findings& findings) {
  if (block.is_damaged) return;
  for (const Field& field : block.type->fields) {
    const Entry* entry = field.is_required || field.is_label ? block.find(field.name) : nullptr;
    if (field.is_label && (entry == nullptr || is_zero(entry->value))) {
      findings.error(block.span, fmt::format("this {} has no name", block.type->name));
    } else if (field.is_required && (entry == nullptr || is_zero(entry->value))) {
      findings.error(block.span, fmt::format("this {} has no {}", block.type->name, field.name),
                     field.allowed.empty() ? as_hint(field.summary)
                                           : "one of " + join(field.allowed_values(), ", "));
    }
  }
}

std::string qualified_name(const Block& block, const Field& field) {
  const bool is_plain = field.block != nullptr || block.type == &job_block ||
                        block.type == &group_block || block.type == &task_block;
  if (is_plain) return std::string(field.name);
  const std::string_view owner =
      block.type->name.ends_with(" config") ? "config" : block.type->name;
  return fmt::format("{}.{}", owner, field.name);
}

enum class Within { what_acts, what_is_idle };

void check_block_rows(const Block& block, Within within, Findings& findings) {
  check_required(block, findings);
  for (const Entry& entry : block.entries) {
    const Field& field = *entry.field;
    if (field.role == Role::refused) {
      findings.refuse(entry.key_span, qualified_name(block, field), as_hint(field.summary));
      continue;
    }
    const bool is_idle = field.role == Role::idle;
    if (is_idle && within == Within::what_acts) {
      findings.note_idle(entry.key_span, qualified_name(block, field));
    }
    check_value(field, entry.value, findings);
    for (const Block& child : entry.blocks) {
      check_block_rows(child, is_idle ? Within::what_is_idle : within, findings);
    }
  }
}

}  // namespace

void check_rows(const Block& block, Findings& findings) {
  check_block_rows(block, Within::what_acts, findings);
}

}  // namespace jobspec
