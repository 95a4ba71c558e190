#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "drivers/docker/json.hpp"
#include "drivers/docker/settings.hpp"
#include "http/http.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"

namespace drivers::docker {

// The engine has answered, and said no.
struct Refusal : std::runtime_error {
  explicit Refusal(const http::Response& response);

  [[nodiscard]] bool is_missing() const { return status == 404; }
  [[nodiscard]] bool is_conflict() const { return status == 409; }
  // Whether asking again would get the same answer.
  [[nodiscard]] bool is_final() const { return status < 500 && status != 408 && status != 429; }

  int status;
};

// The API of one Docker engine. A failed call throws a Refusal, or an error that names the engine.
// Any thread may call it.
class Engine {
 public:
  // Finds the engine as the docker command would, and agrees on a version with it. Throws for one
  // that is too old to tell a container's exit code.
  explicit Engine(const os::Environment& environment);

  [[nodiscard]] Json get(const std::string& path) const;
  // Null if there is no such thing.
  [[nodiscard]] Json find(const std::string& path) const;
  void post(const std::string& path) const;
  [[nodiscard]] Json post(const std::string& path, const Json& body) const;

  // For a call that needs more said about it than those.
  [[nodiscard]] http::Request request(std::string method, const std::string& path) const;
  [[nodiscard]] http::Request json_request(const std::string& path, const Json& body) const;
  http::Response send(const http::Request& request) const;
  // Hands over the answer as it arrives.
  void stream(http::Request request, const std::function<void(std::string_view)>& on_data) const;
  // Gives the connection as soon as the engine has accepted the request.
  [[nodiscard]] os::Fd open(const http::Request& request) const;
  // The same, for a connection that carries a process's streams from then on.
  [[nodiscard]] os::Fd hijack(http::Request request) const;

  [[nodiscard]] const std::string& address() const { return address_.text; }

 private:
  [[nodiscard]] std::string agree_on_version() const;
  [[nodiscard]] http::Response ping(const std::string& version_path) const;
  // Any status is an answer.
  [[nodiscard]] http::Response exchange(const http::Request& request) const;
  [[noreturn]] void throw_unreachable(const http::Error& error) const;

  EngineAddress address_;
  std::string version_path_;  // Such as "/v1.44".
};

}  // namespace drivers::docker
