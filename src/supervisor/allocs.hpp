#pragma once

#include <map>
#include <memory>

#include "model/turn.hpp"
#include "setup/ports.hpp"
#include "supervisor/worker.hpp"

namespace supervisor {

// Sets allocations up, and lets go of what they held.
class Allocs {
 public:
  explicit Allocs(Context& context) : context_(context), ports_(context.host.data_dir) {}

  void carry_out(const model::effect::PrepareAlloc& effect);
  void carry_out(const model::effect::ReleaseAlloc& effect);
  // For a supervisor that takes over while tasks run.
  void restore_all();

 private:
  void prepare(const model::Alloc& alloc);

  Context& context_;
  setup::PortBook ports_;
  std::map<std::string, std::unique_ptr<Worker>> workers_;
};

}  // namespace supervisor
