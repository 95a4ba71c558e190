#include "http/plain.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <system_error>

#include "http/exchange.hpp"
#include "http/transfer.hpp"
#include "http/url.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/socket.hpp"

namespace http {
namespace {

constexpr std::size_t longest_line = 16384;
constexpr std::size_t most_headers = 256;
constexpr std::string_view cut_short = "the server closed the connection";

os::Fd connection_for(const Request& request) {
  if (split_url(request.url).scheme != "http") {
    fail(request, Error::Kind::other, "only plain http can be spoken here");
  }
  if (request.unix_socket.empty()) return Transfer(request).connect();
  std::error_code cause;
  try {
    if (os::Fd socket = os::connect_to(request.unix_socket)) return socket;
    cause = std::make_error_code(os::exists(request.unix_socket)
                                     ? std::errc::connection_refused
                                     : std::errc::no_such_file_or_directory);
  } catch (const std::system_error& error) {
    cause = error.code();
  }
  fail(request, Error::Kind::connect, cause.message());
}

std::string head_of(const Request& request, std::uint64_t body_length) {
  const Url url = split_url(request.url);
  const Url target{.path = url.path.empty() ? "/" : url.path, .query = url.query};
  std::string text =
      fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\nUser-Agent: runner\r\nContent-Length: {}\r\n",
                  request.method, target.text(), url.host_and_port(), body_length);
  for (const Header& header : request.headers) {
    text += fmt::format("{}: {}\r\n", header.name, header.value);
  }
  return text + "\r\n";
}

}  // namespace

PlainTransfer::PlainTransfer(const Request& request)
    : request_(request), socket_(connection_for(request)) {}

Response PlainTransfer::exchange() {
  write_request();
  Response response = read_head();
  read_body(response);
  return response;
}

Upgrade PlainTransfer::upgrade() {
  write_request();
  Response response = read_head();
  if (response.status != 101 && response.status != 200) {
    read_body(response);
    return {std::move(response)};
  }
  fcntl(socket_.get(), F_SETFL, 0);
  return {std::move(response), std::move(socket_)};
}

void PlainTransfer::write_request() const {
  const std::string& path = request_.upload_file;
  if (path.empty()) {
    write(head_of(request_, request_.body.size()) + request_.body);
    return;
  }
  const os::Fd file = os::open_file(path, O_RDONLY);
  std::uint64_t left = os::file_info(path).value_or(os::FileInfo{}).size;
  std::array<char, 65536> buffer;
  for (bool is_heard = write(head_of(request_, left)); is_heard && left > 0;) {
    const auto room = std::span(buffer).first(std::min<std::uint64_t>(left, buffer.size()));
    const std::size_t count = os::read_some(file.get(), room).value_or(0);
    if (count == 0) fail(request_, Error::Kind::other, path + " has shrunk");
    left -= count;
    is_heard = write({buffer.data(), count});
  }
}

bool PlainTransfer::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    wait_for(POLLOUT);
    const std::optional<std::size_t> sent = os::send_some(socket_.get(), bytes);
    if (!sent) return false;
    bytes.remove_prefix(*sent);
  }
  return true;
}

Response PlainTransfer::read_head() const {
  Response response;
  for (std::string line = read_line(); !line.empty(); line = read_line()) {
    read_head_line(line, response);
    if (response.status == 0 || response.headers.size() > most_headers) {
      fail(request_, Error::Kind::other, "the answer is not HTTP");
    }
  }
  return response;
}

void PlainTransfer::read_body(Response& response) const {
  if (request_.method == "HEAD" || response.status == 204 || response.status == 304) return;
  if (!equals_in_any_case(response.header("Transfer-Encoding"), "chunked")) {
    const std::string length = response.header("Content-Length");
    read_part(response, length.empty() ? std::nullopt : std::optional(length_in(length, 10)));
    return;
  }
  while (const std::uint64_t length = length_in(read_line(), 16)) {
    if (!read_part(response, length)) return;
    if (!read_line().empty()) fail(request_, Error::Kind::other, "a chunk is longer than it says");
  }
}

bool PlainTransfer::read_part(Response& response, std::optional<std::uint64_t> length) const {
  std::array<char, 16384> buffer;
  for (std::uint64_t left = length.value_or(UINT64_MAX); left > 0;) {
    wait_for(POLLIN);  // Even an answer that never pauses must heed a cancel.
    const std::size_t count =
        read(std::span(buffer).first(std::min<std::uint64_t>(left, buffer.size())));
    if (count == 0 && length) fail(request_, Error::Kind::other, cut_short);
    if (count == 0 || !take_body(request_, response, {buffer.data(), count})) return false;
    left -= count;
  }
  return true;
}

std::uint64_t PlainTransfer::length_in(std::string_view text, int base) const {
  std::uint64_t length = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), length, base).ec != std::errc()) {
    fail(request_, Error::Kind::other, "the answer has a length that is no number");
  }
  return length;
}

std::string PlainTransfer::read_line() const {
  std::string line;
  for (char byte = 0; byte != '\n'; line += byte) {
    if (read({&byte, 1}) == 0) fail(request_, Error::Kind::other, cut_short);
    if (line.size() == longest_line) fail(request_, Error::Kind::other, "a line is too long");
  }
  return std::string(jobspec::trim(line));
}

std::size_t PlainTransfer::read(std::span<char> buffer) const {
  while (true) {
    if (const std::optional<std::size_t> count = os::read_some(socket_.get(), buffer))
      return *count;
    wait_for(POLLIN);
  }
}

void PlainTransfer::wait_for(short event) const {
  using std::chrono::milliseconds;
  std::array<pollfd, 2> watched{{{socket_.get(), event, 0}, {request_.cancel_fd, POLLIN, 0}}};
  while (watched[0].revents == 0) {
    milliseconds left(-1);
    if (request_.timeout.count() > 0) {
      left = std::chrono::ceil<milliseconds>(began_ + request_.timeout -
                                             std::chrono::steady_clock::now());
      if (left.count() <= 0) fail(request_, Error::Kind::timeout, "the request timed out");
    }
    const auto patience = static_cast<int>(std::min(left, milliseconds(INT_MAX)).count());
    if (poll(watched.data(), watched.size(), patience) < 0 && errno != EINTR) {
      os::throw_errno("cannot wait for the server");
    }
    if (watched[1].revents != 0) throw Cancelled();
  }
}

}  // namespace http
