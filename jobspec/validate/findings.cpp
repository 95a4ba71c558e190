#include "jobspec/validate/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/schema/blocks.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {

void Findings::error(const Span& span, std::string message, std::string hint) {
  diagnostics_.push_back({span, std::move(message), std::move(hint)});
}

void Findings::warn(const Span& span, std::string message, std::string hint) {
  diagnostics_.push_back({span, std::move(message), std::move(hint), Severity::warning});
}

void Findings::refuse(const Span& span, std::string_view what, std::string hint) {
  error(span, fmt::format("{} is not available on one host", what), std::move(hint));
}

void Findings::note_idle(const Span& span, std::string name) {
  const auto [first, is_new] = idle_.try_emplace(std::move(name), span);
  if (!is_new && span.offset < first->second.offset) first->second = span;
}

void Findings::note_idle(const Block& block, std::initializer_list<std::string_view> fields,
                         std::string_view unless) {
  for (const std::string_view field : fields) {
    if (const Entry* entry = block.find(field)) {
      note_idle(entry->key_span, fmt::format("{}.{} ({})", block.type->name, field, unless));
    }
  }
}

void Findings::warn_of_idle() {
  if (idle_.empty()) return;
  std::vector<std::string> names;
  const Span* first = &idle_.begin()->second;
  for (const auto& [name, span] : idle_) {
    names.push_back(name);
    if (span.offset < first->offset) first = &span;
  }
  warn(*first, fmt::format("{} nothing on one host: {}",
                           names.size() == 1 ? "this does" : "these do", join(names, ", ")));
}

std::string Findings::suggest(std::string_view word, const NameSet& names) {
  // Many mistakes times many names would take minutes, and long names most of all.
  constexpr std::size_t most_compared = 20'000'000;
  constexpr std::size_t cost_of_name = 200;
  constexpr std::size_t most_listed = 8;
  const std::size_t letters = std::min(word.size(), max_name_size);
  letters_compared_ += names.size() * (cost_of_name + letters * letters);
  if (names.empty() || letters_compared_ > most_compared) return {};
  const std::vector<std::string> candidates(names.begin(), names.end());
  std::string slip = did_you_mean(word, candidates);
  if (!slip.empty() || names.size() > most_listed) return slip;
  return fmt::format("there {} {}", names.size() == 1 ? "is only" : "are", join(candidates, ", "));
}

bool is_intact(const Block& block) {
  return !block.is_damaged && std::ranges::none_of(block.entries, [](const Entry& entry) {
    return entry.value.kind == Node::Kind::invalid;
  });
}

Span later_of(const Span& one, const Span& other) {
  return one.source && one.offset >= other.offset ? one : other;
}

bool has_runtime_part(std::string_view text) { return text.find("${") != std::string_view::npos; }

}  // namespace jobspec
