#include "cli/remote/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/support/text.hpp"

namespace cli::remote {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_connect = 10s;
constexpr auto longest_silence = 30s;
constexpr std::size_t longest_explanation = 4096;
constexpr int forbidden = 403;

// Finds where each object ends in text that arrives in pieces, cut anywhere.
class FrameCutter {
 public:
  // Moves text from `data`, up to the end of a frame. Gives that frame, once it is whole.
  std::optional<std::string> take(std::string_view& data) {
    while (!data.empty()) {
      const char c = data.front();
      data.remove_prefix(1);
      frame_ += c;
      if (std::exchange(is_escaped_, false)) continue;
      is_escaped_ = c == '\\';
      if (c == '"') is_in_string_ = !is_in_string_;
      if (is_in_string_) continue;
      if (c == '{') ++depth_;
      if (c == '}' && --depth_ <= 0) return std::exchange(frame_, {});
    }
    return std::nullopt;
  }
  [[nodiscard]] std::string_view rest() const { return jobspec::trim(frame_); }

 private:
  std::string frame_;
  int depth_ = 0;
  bool is_in_string_ = false;
  bool is_escaped_ = false;
};

std::string request_line(const http::Request& request) {
  return request.method + ' ' + http::without_secrets(request.url);
}

}  // namespace

std::string job_path(std::string_view id, std::string_view part) {
  return fmt::format("job/{}{}{}", http::escape(id), part.empty() ? "" : "/", part);
}

std::string Cluster::flags() const {
  std::string text = "-address " + address();
  if (!connection_.name_space.empty()) text += " -namespace " + connection_.name_space;
  if (!connection_.region.empty()) text += " -region " + connection_.region;
  return text;
}

void Cluster::require_one_namespace() const {
  if (connection_.name_space != "*") return;
  throw std::runtime_error("a job lies in one namespace, not in \"*\": name it with -namespace");
}

// Redirects are not followed, since the token would go along.
http::Request Cluster::request(const std::string& path, Query query) const {
  http::Request made{.url = connection_.address + "/v1/" + path,
                     .connect_timeout = longest_connect,
                     .stall_timeout = longest_silence,
                     .follow_redirects = false,
                     .use_proxy = true,
                     .tls = connection_.tls,
                     .cancel_fd = cancel_fd_};
  query.insert({{"namespace", connection_.name_space}, {"region", connection_.region}});
  char separator = '?';
  for (const auto& [name, value] : query) {
    if (value.empty()) continue;
    made.url += fmt::format("{}{}={}", std::exchange(separator, '&'), name, http::escape(value));
  }
  if (!connection_.token.empty()) made.headers.push_back({"X-Nomad-Token", connection_.token});
  return made;
}

std::string Cluster::without_token(std::string_view text) const {
  if (connection_.token.empty()) return std::string(text);
  return jobspec::replace_all(text, connection_.token, "[token]");
}

http::Response Cluster::send(const http::Request& request) const {
  try {
    return http::send(request);
  } catch (const http::Error& error) {
    throw Failure(0, without_token(error.what()));
  }
}

void Cluster::require_success(const http::Request& request, const http::Response& response) const {
  if (response.ok()) return;
  std::string why = without_token(jobspec::trim(response.body)).substr(0, longest_explanation);
  if (const std::string place = response.header("Location"); !place.empty()) {
    why = fmt::format(
        "a redirect to {}, which is not followed; give that to -address if you trust it",
        without_token(http::without_secrets(place)));
  } else if (response.status == forbidden && connection_.token.empty()) {
    why += "; set NOMAD_TOKEN";
  }
  throw Failure(response.status,
                fmt::format("{}: status {}: {}", request_line(request), response.status, why));
}

Json Cluster::parse(const http::Request& request, std::string_view text) const {
  if (std::optional<Json> parsed = Json::parse(text)) return std::move(*parsed);
  throw Failure(
      0, without_token(request_line(request)) + ": the reply is cut short, or is not Nomad's");
}

Json Cluster::exchange(const http::Request& request) const {
  const http::Response response = send(request);
  require_success(request, response);
  return parse(request, response.body);
}

Json Cluster::get(const std::string& path, const Query& query) const {
  return exchange(request(path, query));
}

Json Cluster::find(const std::string& path) const {
  try {
    return get(path);
  } catch (const Failure& failure) {
    if (!failure.is_absence()) throw;
    return {};
  }
}

Json Cluster::put(const std::string& path, std::string body) const {
  http::Request putting = request(path, {});
  putting.method = "PUT";
  putting.headers.push_back({"Content-Type", "application/json"});
  putting.body = std::move(body);
  return exchange(putting);
}

void Cluster::remove(const std::string& path, const Query& query) const {
  http::Request removal = request(path, query);
  removal.method = "DELETE";
  std::ignore = exchange(removal);
}

std::int64_t Cluster::await_change(const std::string& path, std::int64_t index,
                                   std::chrono::milliseconds longest) const {
  const http::Request waiting = request(
      path, {{"index", std::to_string(index)}, {"wait", fmt::format("{}ms", longest.count())}});
  const http::Response response = send(waiting);
  require_success(waiting, response);
  // An index can go back, after a restore. One of 0 would never block.
  return std::max(jobspec::parse_integer(response.header("X-Nomad-Index")).value_or(0), 1LL);
}

void Cluster::get_frames(const std::string& path, const Query& query,
                         const std::function<bool(const Json&)>& on_frame) const {
  http::Request reading = request(path, query);
  FrameCutter cutter;
  std::string explanation;
  bool wants_more = true;
  reading.on_data = [&](const http::Response& head, std::string_view data) {
    if (!head.ok()) return (explanation += data).size() < 2 * longest_explanation;
    while (wants_more && !data.empty()) {
      if (const auto frame = cutter.take(data)) wants_more = on_frame(parse(reading, *frame));
    }
    return wants_more && cutter.rest().size() < reading.max_body_bytes;
  };
  http::Response response = send(reading);
  response.body = std::move(explanation);
  require_success(reading, response);
  if (cutter.rest().empty()) return;
  // Once it has sent status 200, Nomad can only append its error as plain text.
  const std::string why = cutter.rest().starts_with('{')
                              ? "the reply is cut short"
                              : without_token(cutter.rest()).substr(0, longest_explanation);
  throw Failure(0, fmt::format("{}: {}", request_line(reading), why));
}

}  // namespace cli::remote
