#include "drivers/docker/host_tool.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/docker/container.hpp"
#include "drivers/docker/docker.hpp"
#include "drivers/docker/mounts.hpp"
#include "drivers/docker/progress.hpp"
#include "os/files.hpp"
#include "os/host.hpp"

namespace drivers::docker {
namespace {

constexpr const char* empty_image = "runner-empty:1";

void ensure_empty_image(const Engine& engine) {
  if (!engine.find(fmt::format("/images/{}/json", empty_image)).is_null()) return;
  http::Request request =
      engine.request("POST", fmt::format("/images/create?fromSrc=-&repo={}", empty_image));
  request.headers.push_back({"Content-Type", "application/x-tar"});
  request.body.assign(1024, '\0');  // A tar archive with no files.
  Progress().follow(engine, std::move(request));
}

}  // namespace

Json host_tool_spec(const Engine& engine, const jobspec::Strings& command) {
  ensure_empty_image(engine);
  Json host = {{"AutoRemove", true}, {"ReadonlyRootfs", true}, {"CapDrop", Json::array({"ALL"})}};
  for (const char* folder : {"/bin", "/lib", "/lib64", "/usr"}) {
    if (!os::exists(folder)) continue;
    add_bind(host, {.host_path = folder, .task_path = folder, .read_only = true});
  }
  return {{"Image", empty_image},
          {"Cmd", command},
          {"Env", Json::array({"PATH=/usr/bin:/bin"})},
          {"HostConfig", host}};
}

void remove_as_root(const std::string& folder) {
  const auto info = os::file_info(folder, os::Links::keep);
  if (info && info->is_folder()) {  // The engine would follow a link.
    const Engine engine(os::current_environment());
    // This empties the folder, and then fails on the mount point itself.
    Json spec = host_tool_spec(engine, {"rm", "-rf", "/folder"});
    Json& host = spec["HostConfig"];
    host["NetworkMode"] = "none";
    host["CapAdd"] = Json::array({"DAC_OVERRIDE", "FOWNER"});
    add_bind(host, {.host_path = os::absolute_path(folder), .task_path = "/folder"});

    const Container cleaner(engine, fmt::format("runner-clean-{:x}", os::random_seed()));
    cleaner.create(spec);
    const os::Fd removal = cleaner.await_removal();
    cleaner.start();
    [[maybe_unused]] const std::string answer = os::read_to_end(removal.get());
  }
  if (!os::remove_tree(folder)) {
    throw std::runtime_error(fmt::format("cannot remove {}, even from a container", folder));
  }
}

}  // namespace drivers::docker
