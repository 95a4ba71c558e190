#include "drivers/driver.hpp"

#include <fmt/core.h>

#include "drivers/raw_exec.hpp"

namespace drivers {

const Driver& driver_named(std::string_view name) {
  if (name == "raw_exec") return raw_exec();
  throw Unrecoverable(fmt::format("runner has no driver \"{}\"", name));
}

}  // namespace drivers
