#include "http/transfer.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <climits>
#include <cstdlib>
#include <system_error>

#include "http/exchange.hpp"
#include "http/url.hpp"

namespace http {
namespace {

std::string hosts_without_proxy() {
  const char* listed = std::getenv("no_proxy");
  if (listed == nullptr) listed = std::getenv("NO_PROXY");
  const std::string hosts = listed == nullptr ? "" : listed;
  return hosts == "*" ? hosts : "localhost,127.0.0.1,127.0.0.0/8,::1," + hosts;
}

curl_socket_t open_socket(void*, curlsocktype, curl_sockaddr* address) noexcept {
  return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

Error::Kind kind_of(CURLcode result) {
  if (result == CURLE_OPERATION_TIMEDOUT) return Error::Kind::timeout;
  const bool unreached = result == CURLE_COULDNT_CONNECT || result == CURLE_COULDNT_RESOLVE_HOST;
  return unreached ? Error::Kind::connect : Error::Kind::other;
}

}  // namespace

Transfer::Transfer(const Request& request)
    : request_(request), multi_(curl().multi_init()), easy_(curl().easy_init()) {
  if (curl().started != CURLE_OK || !multi_ || !easy_) {
    fail(request, Error::Kind::other, "libcurl could not start");
  }
  set(CURLOPT_ERRORBUFFER, detail_.data());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(request.connect_timeout.count()));
  if (request.stall_timeout.count() > 0) {
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(request.stall_timeout.count()));
  }
  set_route();
  set_tls();
}

Transfer::~Transfer() { curl().remove(multi_.get(), easy_.get()); }

Response Transfer::exchange() {
  set_content();
  set_headers();
  set_callbacks();
  run();
  return std::move(response_);
}

os::Fd Transfer::connect() {
  set(CURLOPT_CONNECT_ONLY, 1L);
  run();
  curl_socket_t connected = CURL_SOCKET_BAD;
  curl().getinfo(easy_.get(), CURLINFO_ACTIVESOCKET, &connected);
  if (connected == CURL_SOCKET_BAD) fail(request_, Error::Kind::connect, "the connection closed");
  return os::duplicate(connected);
}

template <class Value>
void Transfer::set(CURLoption option, Value value) {
  const CURLcode result = curl().setopt(easy_.get(), option, value);
  if (result != CURLE_OK) fail(request_, Error::Kind::other, curl().strerror(result));
}

void Transfer::set_text(CURLoption option, const std::string& text) {
  if (!text.empty()) set(option, text.c_str());
}

void Transfer::append(List& list, const std::string& line) {
  curl_slist* head = curl().append(list.get(), line.c_str());
  if (head == nullptr) fail(request_, Error::Kind::other, "out of memory");
  if (!list) list.reset(head);
}

void Transfer::set_route() {
  // libcurl speaks many more, and guesses one for a URL that names none.
  if (const std::string scheme = split_url(request_.url).scheme;
      !equals_in_any_case(scheme, "http") && !equals_in_any_case(scheme, "https")) {
    fail(request_, Error::Kind::other, "only http and https are spoken");
  }
  set(CURLOPT_URL, request_.url.c_str());
  set(CURLOPT_OPENSOCKETFUNCTION, &open_socket);
  if (request_.use_proxy) {
    set_text(CURLOPT_NOPROXY, hosts_without_proxy());
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  } else {
    set(CURLOPT_PROXY, "");
  }
}

void Transfer::set_tls() {
  const Tls& tls = request_.tls;
  set(CURLOPT_SSL_VERIFYPEER, tls.insecure ? 0L : 1L);
  set(CURLOPT_SSL_VERIFYHOST, tls.insecure ? 0L : 2L);
  set_text(CURLOPT_CAINFO, tls.ca_file);
  set_text(CURLOPT_CAPATH, tls.ca_path);
  set_text(CURLOPT_SSLCERT, tls.cert_file);
  set_text(CURLOPT_SSLKEY, tls.key_file);

  Url url = split_url(request_.url);
  if (tls.server_name.empty() || url.scheme != "https") return;
  // libcurl takes the server's name from the URL, so put it there and redirect the connection.
  append(connect_to_, fmt::format("{}::{}:", tls.server_name, url.host));
  set(CURLOPT_CONNECT_TO, connect_to_.get());
  if (find_header(request_.headers, "Host") == nullptr) {
    append(headers_, "Host: " + url.host_and_port());
  }
  url.host = tls.server_name;
  set_text(CURLOPT_URL, url.text());
}

void Transfer::set_content() {
  const std::string& method = request_.method;
  set_text(CURLOPT_CUSTOMREQUEST, method);
  if (!request_.upload_file.empty()) {
    upload_.reset(std::fopen(request_.upload_file.c_str(), "rbe"));
    struct stat file{};
    if (!upload_ || fstat(fileno(upload_.get()), &file) != 0) {
      const std::string cause = std::generic_category().message(errno);
      fail(request_, Error::Kind::other,
           fmt::format("cannot read {}: {}", request_.upload_file, cause));
    }
    set(CURLOPT_UPLOAD, 1L);
    set(CURLOPT_READDATA, upload_.get());
    set(CURLOPT_INFILESIZE_LARGE, curl_off_t{S_ISREG(file.st_mode) ? file.st_size : -1});
  } else if (method == "HEAD") {
    set(CURLOPT_NOBODY, 1L);
  } else if (!request_.body.empty() || method == "POST" || method == "PUT") {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
    set(CURLOPT_POSTFIELDS, request_.body.data());
  }
}

void Transfer::set_headers() {
  for (const Header& header : request_.headers) {
    // To libcurl, "Name;" is an empty header and "Name:" removes one of its own.
    append(headers_, header.value.empty() ? header.name + ";" : header.name + ": " + header.value);
  }
  for (const std::string name : {"Expect", "Content-Type"}) {
    if (find_header(request_.headers, name) == nullptr) append(headers_, name + ":");
  }
  set(CURLOPT_HTTPHEADER, headers_.get());
  set(CURLOPT_USERAGENT, "runner");
}

template <class Action>
bool Transfer::guarded(const Action& action) noexcept {
  try {
    return action();
  } catch (...) {
    thrown_ = std::current_exception();
    return false;
  }
}

void Transfer::set_callbacks() {
  const auto on_head = [](char* data, size_t, size_t size, Transfer* self) noexcept {
    const auto read = [&] {
      read_head_line({data, size}, self->response_);
      return true;
    };
    return self->guarded(read) ? size : 0;
  };
  const auto on_body = [](char* data, size_t, size_t size, Transfer* self) noexcept {
    return self->guarded([&] { return self->receive({data, size}); }) ? size : 0;
  };
  const auto on_progress = [](Transfer* self, curl_off_t total, curl_off_t received, curl_off_t,
                              curl_off_t) noexcept {
    const auto report = [&] {
      self->request_.on_progress({received, total > 0 ? std::optional(total) : std::nullopt});
      return true;
    };
    return self->guarded(report) ? 0 : 1;
  };
  set(CURLOPT_HEADERFUNCTION, +on_head);
  set(CURLOPT_HEADERDATA, this);
  set(CURLOPT_WRITEFUNCTION, +on_body);
  set(CURLOPT_WRITEDATA, this);
  set(CURLOPT_XFERINFOFUNCTION, +on_progress);
  set(CURLOPT_XFERINFODATA, this);
  set(CURLOPT_NOPROGRESS, request_.on_progress ? 0L : 1L);
}

bool Transfer::receive(std::string_view data) {
  wants_more_ = take_body(request_, response_, data);
  return wants_more_;
}

void Transfer::run() {
  const CURLcode result = wait_for_result();
  if (thrown_) std::rethrow_exception(thrown_);
  if (result != CURLE_OK && wants_more_) fail(request_, kind_of(result), explain(result));
}

CURLcode Transfer::wait_for_result() {
  curl_waitfd cancel{.fd = request_.cancel_fd, .events = CURL_WAIT_POLLIN};
  const unsigned watched = cancel.fd >= 0 ? 1 : 0;
  CURLMcode state = curl().add(multi_.get(), easy_.get());
  while (state == CURLM_OK) {
    // Asked directly, since libcurl does not pass on the hang-up of a closed pipe.
    if (os::wait_readable({cancel.fd}, std::chrono::seconds(0))) throw Cancelled();
    int count = 0;
    state = curl().perform(multi_.get(), &count);
    if (const CURLMsg* done = curl().info_read(multi_.get(), &count)) return done->data.result;
    // libcurl shortens the wait to its next deadline, if it has one.
    if (state == CURLM_OK) state = curl().poll(multi_.get(), &cancel, watched, INT_MAX, nullptr);
  }
  fail(request_, Error::Kind::other,
       fmt::format("libcurl failed with code {}", static_cast<int>(state)));
}

std::string Transfer::explain(CURLcode result) const {
  long cause = 0;
  curl().getinfo(easy_.get(), CURLINFO_OS_ERRNO, &cause);
  if (result == CURLE_COULDNT_CONNECT && cause != 0) {
    return std::generic_category().message(static_cast<int>(cause));
  }
  return detail_[0] != '\0' ? detail_.data() : curl().strerror(result);
}

}  // namespace http
