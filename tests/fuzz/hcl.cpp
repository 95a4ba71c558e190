#include <cstdint>

#include "tests/fuzz/jobspec_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz_jobspec("job.hcl", {bytes, bytes + size});
  return 0;
}
