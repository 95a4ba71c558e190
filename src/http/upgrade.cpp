#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <climits>
#include <system_error>

#include "http/transfer.hpp"
#include "http/url.hpp"
#include "jobspec/support/text.hpp"

// libcurl would read past the head of the response, and those bytes belong to the caller. So it
// only connects, and the one exchange is spoken here.
namespace http {
namespace {

constexpr std::size_t max_handshake_bytes = 65536;

class Handshake {
 public:
  Handshake(const Request& request, int socket) : request_(request), socket_(socket) {}

  void write(std::string_view text) const {
    while (!text.empty()) {
      wait_for(POLLOUT);
      const ssize_t sent = ::send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EAGAIN && errno != EINTR) fail_with_errno();
      if (sent > 0) text.remove_prefix(static_cast<std::size_t>(sent));
    }
  }

  Response read_head() {
    Response response;
    for (std::string line = read_line(); !line.empty(); line = read_line()) {
      read_head_line(line, response);
    }
    return response;
  }

  // All of a body of stated length, or the first chunk of a chunked one.
  std::string read_reason(const Response& head) {
    const unsigned long long length =
        head.header("Transfer-Encoding") == "chunked"
            ? std::strtoull(read_line().c_str(), nullptr, 16)
            : std::strtoull(head.header("Content-Length").c_str(), nullptr, 10);
    std::string body;
    while (body.size() < length) body += read_byte();
    return body;
  }

  [[nodiscard]] int hand_over() const {
    if (fcntl(socket_, F_SETFL, 0) != 0) fail_with_errno();
    const int copy = fcntl(socket_, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) fail_with_errno();
    return copy;
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string read_line() {
    std::string line;
    while (!line.ends_with('\n')) line += read_byte();
    return std::string(jobspec::trim(line));
  }

  char read_byte() {
    if (++bytes_read_ > max_handshake_bytes) {
      fail(request_, Error::Kind::other, "the response is too long");
    }
    char byte = 0;
    for (;;) {
      const ssize_t got = recv(socket_, &byte, 1, MSG_DONTWAIT);
      if (got == 1) return byte;
      if (got == 0) fail(request_, Error::Kind::other, "the server closed the connection");
      if (errno != EAGAIN && errno != EINTR) fail_with_errno();
      wait_for(POLLIN);
    }
  }

  void wait_for(short event) const {
    std::array<pollfd, 2> watched{{{socket_, event, 0}, {request_.cancel_fd, POLLIN, 0}}};
    const int ready = poll(watched.data(), watched.size(), milliseconds_left());
    if (ready < 0 && errno != EINTR) fail_with_errno();
    if (ready == 0) fail(request_, Error::Kind::timeout, "the server did not answer in time");
    if (watched[1].revents != 0) throw Cancelled();
  }

  [[nodiscard]] int milliseconds_left() const {
    if (request_.timeout.count() == 0) return -1;
    const auto left = request_.timeout - (Clock::now() - started_);
    const auto count = std::chrono::ceil<std::chrono::milliseconds>(left).count();
    return static_cast<int>(std::clamp<long long>(count, 0, INT_MAX));
  }

  [[noreturn]] void fail_with_errno() const {
    fail(request_, Error::Kind::other, std::generic_category().message(errno));
  }

  const Request& request_;
  int socket_;
  Clock::time_point started_ = Clock::now();
  std::size_t bytes_read_ = 0;
};

std::string request_text(const Request& request, const Url& url) {
  const Url target{.path = url.path.empty() ? "/" : url.path, .query = url.query};
  std::string text =
      fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n", request.method,
                  target.text(), url.host_and_port(), request.body.size());
  for (const Header& header : request.headers) {
    text += fmt::format("{}: {}\r\n", header.name, header.value);
  }
  return text + "\r\n" + request.body;
}

}  // namespace

Upgrade upgrade(const Request& request) {
  const Url url = split_url(request.url);
  if (url.scheme != "http") {
    fail(request, Error::Kind::other, "only a plain http connection can become a raw stream");
  }
  Transfer transfer(request);
  Handshake handshake(request, transfer.connect());
  handshake.write(request_text(request, url));
  Response response = handshake.read_head();
  if (response.status == 101 || response.status == 200) {
    return {std::move(response), handshake.hand_over()};
  }
  response.body = handshake.read_reason(response);
  return {std::move(response)};
}

}  // namespace http
