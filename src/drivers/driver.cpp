#include "drivers/driver.hpp"

#include <fmt/core.h>

#include "drivers/docker/docker.hpp"
#include "drivers/exec.hpp"
#include "drivers/raw_exec.hpp"

namespace drivers {

const Driver& driver_named(std::string_view name) {
  if (name == "raw_exec") return raw_exec();
  if (name == "exec") return isolated_exec();
  if (name == "docker") return docker::driver();
  throw Unrecoverable(fmt::format("runner has no driver \"{}\"", name));
}

}  // namespace drivers
