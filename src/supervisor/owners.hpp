#pragma once

#include <map>
#include <memory>

#include "supervisor/context.hpp"

namespace supervisor {

// Watches the processes that own the job, and tells the inbox when one has ended.
class Owners {
 public:
  explicit Owners(Context& context) : context_(context) {}

  void follow_state();

 private:
  Context& context_;
  std::map<std::string, std::unique_ptr<os::FdWatch>> watches_;
};

}  // namespace supervisor
