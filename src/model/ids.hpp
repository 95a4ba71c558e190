#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace model {

// Ids and jitter from a seed, so that a simulation can be replayed. Not for secrets.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next();
  std::uint64_t below(std::uint64_t bound) { return bound == 0 ? 0 : next() % bound; }
  // In the shape of a UUID.
  std::string id();

 private:
  std::uint64_t state_;
};

// The first eight characters, as the screens show an id.
[[nodiscard]] std::string short_id(std::string_view id);

}  // namespace model
