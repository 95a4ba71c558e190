#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

// An HTTP server on loopback or a unix socket, which answers one request at a time.
class TestServer {
 public:
  // Takes a request's whole text and gives the response's. The client closes the connection,
  // unless the response ends in `hang_up`.
  using Handler = std::function<std::string(const std::string& request)>;
  static constexpr char hang_up = '\x04';

  explicit TestServer(Handler handler, const std::string& unix_path = "")
      : handler_(std::move(handler)),
        listener_(socket(unix_path.empty() ? AF_INET : AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const bool bound = unix_path.empty() ? bind_loopback() : bind_unix(unix_path);
    if (!bound || listen(listener_, 8) != 0) throw std::runtime_error("cannot listen");
    thread_ = std::thread([this] { serve(); });
  }

  ~TestServer() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }

  [[nodiscard]] std::string url(const std::string& path, const std::string& user = "") const {
    return "http://" + user + "127.0.0.1:" + std::to_string(port_) + path;
  }

  static std::string reply(const std::string& body, const std::string& status = "200 OK") {
    return "HTTP/1.1 " + status +
           "\r\nConnection: close\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" +
           body;
  }

 private:
  bool bind_loopback() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    const bool bound =
        bind(listener_, generic, size) == 0 && getsockname(listener_, generic, &size) == 0;
    port_ = ntohs(address.sin_port);
    return bound;
  }

  [[nodiscard]] bool bind_unix(const std::string& path) const {
    sockaddr_un address{.sun_family = AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    return bind(listener_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  }

  static bool read_more(int client, std::string& text) {
    std::array<char, 4096> buffer{};
    const ssize_t got = read(client, buffer.data(), buffer.size());
    if (got > 0) text.append(buffer.data(), static_cast<std::size_t>(got));
    return got > 0;
  }

  static bool is_whole(const std::string& request) {
    const auto head_end = request.find("\r\n\r\n");
    if (head_end == std::string::npos) return false;
    const auto length = request.find("Content-Length: ");
    return length > head_end ||
           request.size() >= head_end + 4 + std::stoul(request.substr(length + 16, 20));
  }

  void serve() const {
    for (int client = 0; (client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      std::string request;
      while (!is_whole(request) && read_more(client, request)) continue;
      const std::string response = handler_(request);
      const bool hangs_up = response.ends_with(hang_up);
      send(client, response.data(), response.size() - (hangs_up ? 1 : 0), MSG_NOSIGNAL);
      if (hangs_up) shutdown(client, SHUT_WR);
      while (read_more(client, request)) continue;
      close(client);
    }
  }

  Handler handler_;
  int listener_;
  int port_ = 0;
  std::thread thread_;
};
