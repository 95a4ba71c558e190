#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

#include "world.hpp"

namespace {

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : usual;
}

}  // namespace

// SIMULATED_JOBS=1000000 makes a long run. SIMULATOR_SEED=N SIMULATED_JOBS=1 replays one job, and
// prints its events.
TEST_CASE("no promise is broken, whatever happens to a job") {
  const std::uint64_t first = setting("SIMULATOR_SEED", 0);
  const std::uint64_t count = setting("SIMULATED_JOBS", 3000);
  std::string violations;
  for (std::uint64_t seed = first; seed < first + count && violations.size() < 1000; ++seed) {
    try {
      simulator::World(seed, count == 1).live();
    } catch (const std::exception& error) {
      violations += "\nseed " + std::to_string(seed) + ": " + error.what();
    }
  }
  CHECK_MESSAGE(violations.empty(), violations);
}
