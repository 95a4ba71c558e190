#include "drivers/docker/mounts.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/driver.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace drivers::docker {
namespace {

std::string propagation_of(const Mount& mount) {
  if (mount.propagation_mode == "host-to-task") return "rslave";
  return mount.propagation_mode == "bidirectional" ? "rshared" : "";
}

std::string source_on_host(const Launch& launch, const std::string& source) {
  return os::normal_path(os::join_path(launch.task_folder(), source));
}

// As in Nomad, a bare name is a folder of the task's unless a volume driver is named.
std::string resolve_volume(const Launch& launch, const std::string& volume, bool has_driver) {
  const std::size_t colon = volume.find(':');
  if (colon == 0 || colon == std::string::npos) {
    throw Unrecoverable(fmt::format("volume \"{}\" is not source:target[:mode]", volume));
  }
  if (has_driver && volume.find('/') > colon) return volume;
  const std::string source = source_on_host(launch, volume.substr(0, colon));
  // The engine would make it too, but as root's.
  if (!os::exists(source) && os::is_inside(launch.sandbox.folder, source)) {
    os::make_folder(source, 0777);
  }
  return source + volume.substr(colon);
}

Json mount_from_block(const Launch& launch, const Json& block) {
  std::string type = text_at(block, "/type");
  if (type.empty()) type = "volume";
  const std::string source = text_at(block, "/source");
  Json mount = {{"Type", type},
                {"Source", type == "bind" ? source_on_host(launch, source) : source},
                {"Target", text_at(block, "/target")},
                {"ReadOnly", flag_at(block, "/readonly")}};
  constexpr std::pair<const char*, const char*> options[] = {
      {"/bind_options/propagation", "/BindOptions/Propagation"},
      {"/tmpfs_options/size", "/TmpfsOptions/SizeBytes"},
      {"/tmpfs_options/mode", "/TmpfsOptions/Mode"},
      {"/volume_options/no_copy", "/VolumeOptions/NoCopy"},
      {"/volume_options/labels", "/VolumeOptions/Labels"},
      {"/volume_options/driver_config/name", "/VolumeOptions/DriverConfig/Name"},
      {"/volume_options/driver_config/options", "/VolumeOptions/DriverConfig/Options"},
  };
  for (const auto& [in_block, in_request] : options) {
    const Json& value = value_at(block, in_block);
    if (!value.is_null()) mount[Json::json_pointer(in_request)] = value;
  }
  return mount;
}

Json device_from_block(const Json& block) {
  const std::string on_host = text_at(block, "/host_path");
  const std::string inside = text_at(block, "/container_path");
  const std::string permissions = text_at(block, "/cgroup_permissions");
  return {{"PathOnHost", on_host},
          {"PathInContainer", inside.empty() ? on_host : inside},
          {"CgroupPermissions", permissions.empty() ? "rwm" : permissions}};
}

// The engine refuses two mounts at one place.
bool is_taken(const Json& host, const std::string& target) {
  for (const Json& mount : value_at(host, "/Mounts")) {
    if (os::normal_path(text_at(mount, "/Target")) == target) return true;
  }
  return std::ranges::any_of(texts_at(host, "/Binds"), [&](const std::string& bind) {
    return os::normal_path(jobspec::split(bind, ":").at(1)) == target;
  });
}

}  // namespace

void add_bind(Json& host, const Mount& mount) {
  const std::string target = os::normal_path("/" + mount.task_path);
  const std::string propagation = propagation_of(mount);
  // Only the older form takes a label, and only the newer one a path with a colon.
  if (!mount.selinux_label.empty()) {
    host["Binds"].push_back(fmt::format("{}:{}:{},{}{}", mount.host_path, target,
                                        mount.read_only ? "ro" : "rw", mount.selinux_label,
                                        propagation.empty() ? "" : "," + propagation));
    return;
  }
  Json bind = {{"Type", "bind"},
               {"Source", mount.host_path},
               {"Target", target},
               {"ReadOnly", mount.read_only}};
  if (!propagation.empty()) bind["BindOptions"]["Propagation"] = propagation;
  host["Mounts"].push_back(std::move(bind));
}

void add_mounts(Json& host, const Launch& launch, const Json& config) {
  const bool has_driver = !text_at(config, "/volume_driver").empty();
  for (const std::string& volume : texts_at(config, "/volumes")) {
    host["Binds"].push_back(resolve_volume(launch, volume, has_driver));
  }
  for (const char* key : {"/mount", "/mounts"}) {
    for (const Json& block : value_at(config, key)) {
      host["Mounts"].push_back(mount_from_block(launch, block));
    }
  }
  for (const Mount& mount : launch.mounts) add_bind(host, mount);
  for (const Mount& mount : {Mount{launch.sandbox.folder + "/alloc", "/alloc"},
                             Mount{launch.task_folder() + "/local", "/local"},
                             Mount{launch.task_folder() + "/secrets", "/secrets"}}) {
    if (!is_taken(host, mount.task_path)) add_bind(host, mount);
  }
  for (const Json& block : value_at(config, "/devices")) {
    host["Devices"].push_back(device_from_block(block));
  }
}

}  // namespace drivers::docker
