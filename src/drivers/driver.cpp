#include "drivers/driver.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "drivers/docker/docker.hpp"
#include "drivers/exec.hpp"
#include "drivers/raw_exec.hpp"

namespace drivers {

int code_for_lost_output(int error) {
  if (error == EPIPE) return 128 + SIGPIPE;
  throw std::system_error(error, std::generic_category(), "cannot write the command's output");
}

const Driver& driver_named(std::string_view name) {
  if (name == "raw_exec") return raw_exec();
  if (name == "exec") return isolated_exec();
  if (name == "docker") return docker::driver();
  throw Unrecoverable(fmt::format("runner has no driver \"{}\"", name));
}

}  // namespace drivers
