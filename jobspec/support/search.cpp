#include "jobspec/support/search.hpp"

#include <cstring>
#include <set>
#include <utility>

namespace jobspec {

std::size_t find_text(std::string_view text, std::string_view part) {
  if (text.empty() || part.size() <= 1) return text.find(part);
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  if (found == nullptr) return std::string_view::npos;
  return static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

std::string replace_within(std::string_view text, std::string_view from, std::string_view to,
                           std::size_t limit) {
  std::string result;
  bool follows_match = from.empty();
  for_each_piece(text, from, [&](std::string_view piece) {
    if (result.size() > limit) return;
    if (std::exchange(follows_match, true)) result += to;
    result += piece;
  });
  if (from.empty()) result += to;
  return result;
}

std::string_view trim_characters(std::string_view text, std::string_view unwanted) {
  std::set<char32_t> codes;
  for_each_character(unwanted, [&](char32_t code, std::string_view) { codes.insert(code); });
  const char* first = nullptr;
  const char* last = nullptr;
  for_each_character(text, [&](char32_t code, std::string_view bytes) {
    if (codes.contains(code)) return;
    if (first == nullptr) first = bytes.data();
    last = bytes.data() + bytes.size();
  });
  return first != nullptr ? std::string_view(first, last) : "";
}

}  // namespace jobspec
