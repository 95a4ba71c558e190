#include <cstdint>
#include <string>

#include "jobspec/read/document.hpp"

// With no job around it, far more of the changes land on the evaluator and its functions.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  jobspec::Diagnostics diagnostics;
  const std::string text = "value = " + std::string(bytes, bytes + size);
  static_cast<void>(jobspec::read_text("job.hcl", text, {.may_read_files = false}, diagnostics));
  static_cast<void>(jobspec::render(diagnostics));
  return 0;
}
