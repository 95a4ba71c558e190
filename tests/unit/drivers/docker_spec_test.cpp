#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "../scratch_folder.hpp"
#include "drivers/docker/image_name.hpp"
#include "drivers/docker/spec.hpp"
#include "drivers/driver.hpp"
#include "jobspec/schema/blocks.hpp"
#include "os/files.hpp"

namespace drivers::docker {
namespace {

struct SpecFixture {
  SpecFixture() { os::make_folder(launch.task_folder()); }

  [[nodiscard]] Json spec(Json config = Json::object()) const {
    if (!config.contains("image")) config["image"] = "app";
    return container_spec(launch, config);
  }
  [[nodiscard]] Json host(const char* config = "{}") const {
    return spec(Json::parse(config))["HostConfig"];
  }

  ScratchFolder folder;
  Launch launch{.sandbox = {.node_id = "node",
                            .alloc_id = "alloc",
                            .folder = folder.path,
                            .network = {.ports = {{"db", "127.0.0.1", 20001, 5432},
                                                  {"web", "127.0.0.1", 20002}},
                                        .container_gateway = "172.17.0.1"}},
                .task = "t"};
};

// One value for each key that a field can hold, however deep.
std::vector<Json> samples_of(const jobspec::Field& field) {
  using jobspec::Type;
  if (field.block == nullptr) {
    if (field.type == Type::boolean) return {Json(true)};
    if (field.type == Type::integer) return {Json(5000)};
    if (field.type == Type::integer_map) return {Json::object({{"web", 80}})};
    if (field.is_map()) return {Json::object({{"a", "1"}})};
    if (field.is_list()) return {Json::array({field.name == "ports" ? "web" : "a:b"})};
    return {Json("sample")};
  }
  std::vector<Json> samples;
  for (const jobspec::Field& inner : field.block->fields) {
    for (const Json& value : samples_of(inner)) {
      const Json block = Json::object({{std::string(inner.name), value}});
      samples.push_back(field.type == Type::blocks ? Json::array({block}) : block);
    }
  }
  return samples;
}

TEST_CASE_FIXTURE(SpecFixture, "every key that the schema accepts changes the container") {
  const std::set<std::string_view> about_pulls = {"force_pull", "image_pull_timeout", "load",
                                                  "auth", "auth_soft_fail"};
  for (const jobspec::Field& field : jobspec::config_block_of("docker")->fields) {
    if (field.role == jobspec::Role::idle || field.role == jobspec::Role::refused) continue;
    if (about_pulls.contains(field.name)) continue;
    Json config = {{"network_mode", "named"}};
    std::set<Json> seen = {spec(config)};
    for (const Json& value : samples_of(field)) {
      CAPTURE(config.dump());
      config[std::string(field.name)] = value;
      const bool is_synonym = value.is_object() && value.contains("driver");
      CHECK(seen.insert(spec(config)).second != is_synonym);
    }
  }
}

TEST_CASE_FIXTURE(SpecFixture, "limits are set only where the file sets them") {
  for (const char* key : {"Memory", "MemoryReservation", "CpuShares", "CpuQuota"}) {
    CHECK_FALSE(host().contains(key));
  }
  launch.resources = {.cpu_mhz = 500, .memory_mb = 64, .sets_cpu = true, .sets_memory = true};
  CHECK(host()["Memory"] == 64 << 20);
  CHECK(host()["MemorySwap"] == 64 << 20);
  CHECK(host()["CpuShares"] == 500);
  CHECK(host(R"({"memory_hard_limit": 128})")["Memory"] == 128 << 20);
  CHECK(host(R"({"memory_hard_limit": 128})")["MemoryReservation"] == 64 << 20);

  launch.resources.memory_max_mb = -1;
  CHECK_FALSE(host().contains("Memory"));
  launch.resources.cores = 2;
  CHECK(host()["CpuQuota"] == 200'000);
}

TEST_CASE_FIXTURE(SpecFixture, "only a shared port is published beyond its own address") {
  launch.sandbox.shared_ports = {"db"};
  const Json bindings = host(R"({"ports": ["db", "web"]})")["PortBindings"];
  CHECK(bindings["5432/tcp"] == Json::parse(R"([{"HostIp": "127.0.0.1", "HostPort": "20001"},
                                                {"HostIp": "172.17.0.1", "HostPort": "20001"}])"));
  CHECK(bindings["20002/udp"] == Json::parse(R"([{"HostIp": "127.0.0.1", "HostPort": "20002"}])"));
  CHECK_FALSE(host(R"({"ports": ["db"], "network_mode": "host"})").contains("PortBindings"));
  CHECK_THROWS_WITH_AS(void(host(R"({"ports": ["bd"]})")), "the group's network has no port \"bd\"",
                       Unrecoverable);
}

TEST_CASE_FIXTURE(SpecFixture, "port_map publishes a port at another inside") {
  const Json mapped = spec(Json::parse(R"({"port_map": {"web": 80}})"));
  CHECK(mapped["HostConfig"]["PortBindings"]["80/tcp"][0]["HostPort"] == "20002");
}

TEST_CASE_FIXTURE(SpecFixture, "a relative volume is the task's, unless a driver is named") {
  CHECK(host(R"({"volumes": ["data:/data:ro"]})")["Binds"][0] ==
        launch.task_folder() + "/data:/data:ro");
  CHECK(host(R"({"volumes": ["data:/data"], "volume_driver": "local"})")["Binds"][0] ==
        "data:/data");
  CHECK_THROWS_AS(void(host(R"({"volumes": ["/data"]})")), Unrecoverable);
}

TEST_CASE_FIXTURE(SpecFixture, "a task's own mount replaces the usual one at that place") {
  CHECK(host()["Mounts"].size() == 3);
  CHECK(host(R"({"volumes": ["local:/local/"]})")["Mounts"].size() == 2);
}

TEST_CASE_FIXTURE(SpecFixture, "a bridge group's task joins the holder and brings its own names") {
  launch.sandbox.network_mode = "bridge";
  const Json joined = host(R"({"ports": ["db"], "extra_hosts": ["here:host-gateway"]})");
  CHECK(joined["NetworkMode"] == "container:runner-node-alloc-network");
  CHECK_FALSE(joined.contains("PortBindings"));
  CHECK(os::read_file(launch.task_folder() + "/hosts").ends_with("172.17.0.1 here\n"));
}

TEST_CASE("an image's name is cut into registry, repository and what to pull") {
  const auto cut = [](const char* name) {
    const ImageName image = image_of({{"image", name}});
    return image.registry() + " " + image.repository + " " + image.tag_to_pull();
  };
  CHECK(cut("app") == "docker.io app latest");
  CHECK(cut("team/app:V1") == "docker.io team/app V1");
  CHECK(cut("localhost:5000/app") == "localhost:5000 localhost:5000/app latest");
  CHECK(cut("https://a.example/app:1@sha256:ab") == "a.example a.example/app sha256:ab");
  for (const char* bad : {"", "App", "app:", "a//b", "../app", "a/../b", "app?x=1", "${image}"}) {
    CAPTURE(bad);
    CHECK_THROWS_AS(cut(bad), std::runtime_error);
  }
}

}  // namespace
}  // namespace drivers::docker
