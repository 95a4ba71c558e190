#pragma once

#include <cstdint>

#include "http/http.hpp"

namespace http {

// One request in HTTP/1.1 without TLS, spoken here. Unlike libcurl it never reads ahead, so it can
// hand over a connection just past the response's head. Use it once.
class PlainTransfer {
 public:
  explicit PlainTransfer(const Request& request);

  [[nodiscard]] Response exchange();
  [[nodiscard]] Upgrade upgrade();

 private:
  void write_request() const;
  // False if the server has stopped listening, perhaps with an answer that says why.
  bool write(std::string_view bytes) const;

  [[nodiscard]] Response read_head() const;
  void read_body(Response& response) const;
  // Without a length, up to the end of the connection. False if no more is wanted.
  bool read_part(Response& response, std::optional<std::uint64_t> length) const;
  [[nodiscard]] std::uint64_t length_in(std::string_view text, int base) const;
  [[nodiscard]] std::string read_line() const;
  // 0 at the end of the connection.
  [[nodiscard]] std::size_t read(std::span<char> buffer) const;

  void wait_for(short event) const;

  const Request& request_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  os::Fd socket_;
};

}  // namespace http
