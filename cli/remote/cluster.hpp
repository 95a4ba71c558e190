#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>

#include "cli/remote/json.hpp"
#include "http/http.hpp"

namespace cli::remote {

struct Connection {
  std::string address;  // With no slash at its end.
  std::string token;
  std::string name_space;
  std::string region;
  http::Tls tls;
};

// A request came to nothing. The message never holds the token.
class Failure : public std::runtime_error {
 public:
  Failure(int status, const std::string& message) : std::runtime_error(message), status_(status) {}

  [[nodiscard]] bool is_denial() const { return status_ == 403; }
  [[nodiscard]] bool is_absence() const { return status_ == 404; }
  // As during an election, or while an agent restarts.
  [[nodiscard]] bool may_pass() const { return status_ == 0 || status_ == 429 || status_ >= 500; }
  // Whether the request is known to have done nothing. A gateway's error does not tell.
  [[nodiscard]] bool is_refusal() const { return status_ != 0 && status_ <= 500; }

 private:
  int status_;  // 0: no whole reply came.
};

using Query = std::map<std::string, std::string>;

// Nomad's HTTP API. A path is what follows /v1/. Each call throws a Failure, or http::Cancelled.
class Cluster {
 public:
  explicit Cluster(Connection connection) : connection_(std::move(connection)) {}

  // From now on, a request ends as soon as this descriptor is readable.
  void cancel_on(int fd) { cancel_fd_ = fd; }
  // Fit for a message.
  [[nodiscard]] std::string address() const { return http::without_secrets(connection_.address); }
  // The flags with which another command reaches the same jobs.
  [[nodiscard]] std::string flags() const;
  // Nomad takes the namespace "*" for its lists, but finds no single job in it.
  void require_one_namespace() const;

  [[nodiscard]] Json get(const std::string& path, const Query& query = {}) const;
  // Null if there is no such thing.
  [[nodiscard]] Json find(const std::string& path) const;
  [[nodiscard]] Json put(const std::string& path, std::string body) const;
  void remove(const std::string& path, const Query& query = {}) const;

  // Returns once the path has changed since `index`, or after `longest`. Gives the next index.
  [[nodiscard]] std::int64_t await_change(const std::string& path, std::int64_t index,
                                          std::chrono::milliseconds longest) const;
  // For a reply that is one object after another. Returning false ends it.
  void get_frames(const std::string& path, const Query& query,
                  const std::function<bool(const Json&)>& on_frame) const;

 private:
  [[nodiscard]] http::Request request(const std::string& path, Query query) const;
  [[nodiscard]] http::Response send(const http::Request& request) const;
  [[nodiscard]] Json exchange(const http::Request& request) const;
  [[nodiscard]] Json parse(const http::Request& request, std::string_view text) const;
  void require_success(const http::Request& request, const http::Response& response) const;
  [[nodiscard]] std::string without_token(std::string_view text) const;

  Connection connection_;
  int cancel_fd_ = -1;
};

// "job/ID", or "job/ID/part".
[[nodiscard]] std::string job_path(std::string_view id, std::string_view part = "");

}  // namespace cli::remote
