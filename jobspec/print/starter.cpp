#include <stdexcept>

#include "jobspec/parse.hpp"
#include "jobspec/print.hpp"

namespace jobspec {
namespace {

constexpr std::string_view toml_starter =
    R"(# Run this with `runner job run FILE`. `man runner-jobspec` lists every field.

[job]
name = "example"
type = "batch" # It runs to its end. A "service" is kept running.

# The tasks of a group run together, and share a folder and ports.
[job.group.app]
network.port.http = {} # A free port is picked.

# A prestart task must succeed before the main tasks start.
[job.group.app.task.prepare]
driver = "raw_exec" # A process on this host. Or "docker", with an image in its config.
lifecycle = { hook = "prestart" }
config = { command = "sh", args = ["-c", "echo hello > ${NOMAD_ALLOC_DIR}/greeting"] }

# A task with no hook is a main task.
[job.group.app.task.main]
driver = "raw_exec"
env = { PORT = "${NOMAD_PORT_http}" }
config = { command = "sh", args = ["-c", "cat ${NOMAD_ALLOC_DIR}/greeting; echo port $PORT"] }

# A poststop task runs last, however the others end.
[job.group.app.task.cleanup]
driver = "raw_exec"
lifecycle = { hook = "poststop" }
config = { command = "echo", args = ["goodbye"] }
)";

constexpr std::string_view hcl_starter =
    R"(# Run this with `runner job run FILE`. `man runner-jobspec` lists every field.

job "example" {
  type = "batch" # It runs to its end. A "service" is kept running.

  # The tasks of a group run together, and share a folder and ports.
  group "app" {
    network {
      port "http" {} # A free port is picked.
    }

    # A prestart task must succeed before the main tasks start.
    task "prepare" {
      driver = "raw_exec" # A process on this host. Or "docker", with an image in its config.

      lifecycle {
        hook = "prestart"
      }

      config {
        command = "sh"
        args    = ["-c", "echo hello > ${NOMAD_ALLOC_DIR}/greeting"]
      }
    }

    # A task with no hook is a main task.
    task "main" {
      driver = "raw_exec"

      env {
        PORT = "${NOMAD_PORT_http}"
      }

      config {
        command = "sh"
        args    = ["-c", "cat ${NOMAD_ALLOC_DIR}/greeting; echo port $PORT"]
      }
    }

    # A poststop task runs last, however the others end.
    task "cleanup" {
      driver = "raw_exec"

      lifecycle {
        hook = "poststop"
      }

      config {
        command = "echo"
        args    = ["goodbye"]
      }
    }
  }
}
)";

}  // namespace

std::string starter(Syntax syntax) {
  if (syntax != Syntax::json)
    return std::string(syntax == Syntax::hcl ? hcl_starter : toml_starter);
  const Loaded loaded = parse_text("example.toml", std::string(toml_starter));
  if (!loaded.job) throw std::logic_error(render(loaded.diagnostics));
  return convert(*loaded.job, syntax);
}

}  // namespace jobspec
