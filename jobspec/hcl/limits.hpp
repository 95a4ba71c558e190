#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "jobspec/support/diagnostic.hpp"

// What keeps a small file from taking much time, memory or stack. docs/hcl.md states the limits.
namespace hcl {

using jobspec::Diagnostics;
using jobspec::Span;

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;
inline constexpr std::size_t max_file_size = 8 * mebibyte;
inline constexpr std::size_t max_value_size = 16 * mebibyte;
inline constexpr std::size_t max_nesting = 200;
inline constexpr std::size_t max_work = 256 * mebibyte;

// Prices in units of work. One unit is about a byte of memory, or a nanosecond or two.
namespace cost {
inline constexpr std::size_t item = 32;  // What any value adds to the size of a collection.
inline constexpr std::size_t step = 64;
inline constexpr std::size_t syntax = 512;
inline constexpr std::size_t node = 256;
inline constexpr std::size_t mistake = 8192;
inline constexpr std::size_t byte_examined = 4;
}  // namespace cost

// Ends the reading of the whole file: try() does not catch it.
struct LimitExceeded : std::runtime_error {
  explicit LimitExceeded(const std::string& message, Span where = {})
      : std::runtime_error(message), span(std::move(where)) {}

  Span span;  // Filled in by the first caller that knows the place.
};

// The work that is left for one jobspec, with its variable files.
class Budget {
 public:
  void spend(std::size_t units, const Span& span = {});

 private:
  std::size_t left_ = max_work;
};

// Call it before making a value that may be far larger than its inputs.
void require_value_size(std::size_t size);

void require_nesting(std::size_t depth, const Span& span = {});

// One level of a recursion, for as long as it lives.
class NestingLevel {
 public:
  NestingLevel(std::size_t& depth, const Span& span) : depth_(depth) {
    require_nesting(depth + 1, span);
    ++depth_;
  }
  NestingLevel(const NestingLevel&) = delete;
  NestingLevel& operator=(const NestingLevel&) = delete;
  ~NestingLevel() { --depth_; }

 private:
  std::size_t& depth_;
};

}  // namespace hcl
