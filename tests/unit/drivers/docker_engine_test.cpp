// Engines that the tests' host does not have, played by a server on loopback.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "../http/test_server.hpp"
#include "../scratch_folder.hpp"
#include "drivers/docker/engine.hpp"
#include "drivers/docker/host_tool.hpp"
#include "drivers/docker/progress.hpp"
#include "drivers/driver.hpp"
#include "jobspec/support/digest.hpp"
#include "os/files.hpp"

namespace drivers::docker {
namespace {

std::string greeting(const std::string& headers) {
  return TestServer::reply("OK", "200 OK\r\n" + headers);
}

Engine engine_at(const TestServer& server) {
  return Engine({{"DOCKER_HOST", "tcp" + server.url("").substr(4)}});
}

// An engine that greets as Docker 20.10 does, and leaves the rest to `answer`.
TestServer::Handler after_greeting(const TestServer::Handler& answer) {
  return [answer](const std::string& request) {
    return request.starts_with("GET /_ping ") ? greeting("Api-Version: 1.41") : answer(request);
  };
}

TEST_CASE("version 1.44 is spoken, unless the engine is too old or too new for it") {
  const auto spoken_with = [](const std::string& offered, bool takes_usual) {
    const TestServer server([&](const std::string& request) {
      const bool refuses = request.starts_with("GET /v1.44/") && !takes_usual;
      return refuses ? TestServer::reply(R"({"message":"too old"})", "400 Bad Request")
                     : greeting("Api-Version: " + offered);
    });
    return engine_at(server).request("GET", "").url.substr(server.url("").size());
  };
  CHECK(spoken_with("1.41", false) == "/v1.41");
  CHECK(spoken_with("1.44", true) == "/v1.44");
  CHECK(spoken_with("1.52", true) == "/v1.44");
  CHECK(spoken_with("1.100", true) == "/v1.44");
  CHECK(spoken_with("1.60", false) == "/v1.60");
  CHECK(spoken_with("", true) == "/v1.44");
}

TEST_CASE("an engine that would give 0 for every exit is refused") {
  const auto meet = [](const std::string& headers) {
    const TestServer server([&](const std::string&) { return greeting(headers); });
    engine_at(server);
  };
  const std::string podman = "Api-Version: 1.41\r\nLibpod-Api-Version: ";
  CHECK_THROWS_WITH_AS(meet(podman + "4.3.1"),
                       doctest::Contains("podman 4.3.1 reports wrong exit codes"), Unrecoverable);
  CHECK_THROWS_AS(meet("Api-Version: 1.26"), Unrecoverable);
  for (const char* version : {"4.6.0", "4.10.0-dev", "5.0.0"})
    CHECK_NOTHROW(meet(podman + version));
}

TEST_CASE("a refusal's reason is read whole, and a rate limit may pass") {
  const TestServer server(after_greeting([](const std::string&) {
    return "HTTP/1.1 429 Too Many\r\nTransfer-Encoding: chunked\r\n\r\n"
           "10\r\n{\"message\":\"slow\r\n7\r\n down\"}\r\n0\r\n\r\n";
  }));
  const Engine engine = engine_at(server);
  CHECK_THROWS_WITH_AS(Progress().follow(engine, engine.request("POST", "/images/create")),
                       "slow down", Refusal);
  CHECK_FALSE(Refusal({.status = 429}).is_final());
  CHECK(Refusal({.status = 404}).is_final());
}

TEST_CASE("an import that fails after its status 200 is an error") {
  const TestServer server(after_greeting([](const std::string& request) {
    return request.starts_with("GET ") ? TestServer::reply("{}", "404 Not Found")
                                       : TestServer::reply(R"({"error":"no space left"})");
  }));
  CHECK_THROWS_WITH(void(host_tool_spec(engine_at(server), {"true"})), "no space left");
}

TEST_CASE("an address is read as the docker command reads it, and TLS is refused") {
  const auto url_of = [](const char* host) { return engine_address({{"DOCKER_HOST", host}}).url; };
  CHECK(url_of("tcp://localhost") == "http://localhost:2375");
  CHECK(url_of("tcp://[::1]:9/") == "http://[::1]:9");
  CHECK(url_of("127.0.0.1:9") == "http://127.0.0.1:9");
  for (const char* name : {"DOCKER_TLS", "DOCKER_TLS_VERIFY"}) {
    CHECK_THROWS_AS(void(engine_address({{"DOCKER_HOST", "tcp://localhost"}, {name, "1"}})),
                    Unrecoverable);
  }

  const ScratchFolder config;
  const std::string id = jobspec::hex_digest(jobspec::HashAlgorithm::sha256, "mine");
  const std::string meta = fmt::format("{}/contexts/meta/{}", config.path, id);
  os::make_folder(meta);
  os::write_file(meta + "/meta.json", R"({"Endpoints":{"docker":{"Host":"tcp://localhost:9"}}})");
  const os::Environment chosen = {{"DOCKER_CONFIG", config.path}, {"DOCKER_CONTEXT", "mine"}};
  CHECK(engine_address(chosen).url == "http://localhost:9");
  os::make_folder(fmt::format("{}/contexts/tls/{}/docker", config.path, id));
  CHECK_THROWS_AS(void(engine_address(chosen)), Unrecoverable);
}

}  // namespace
}  // namespace drivers::docker
