#pragma once

#include <array>
#include <cstdio>
#include <exception>
#include <memory>

#include "http/curl.hpp"
#include "http/http.hpp"

namespace http {

// Throws an Error that names the request.
[[noreturn]] void fail(const Request& request, Error::Kind kind, std::string_view cause);

// Takes one line of a response's head. A status line starts the response afresh.
void read_head_line(std::string_view line, Response& response);

// Whether the response is a redirect, and the request asks to follow it.
[[nodiscard]] bool is_followed(const Request& request, const Response& head);

// One request in libcurl's hands, with no redirects. Use it once.
class Transfer {
 public:
  explicit Transfer(const Request& request);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer();

  [[nodiscard]] Response exchange();

  // Connects and sends nothing. The socket is closed with the Transfer.
  [[nodiscard]] int connect();

 private:
  struct Release {
    void operator()(CURL* easy) const { curl().easy_cleanup(easy); }
    void operator()(curl_slist* list) const { curl().free_list(list); }
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  struct ReleaseMulti {
    void operator()(CURLM* multi) const { curl().multi_cleanup(multi); }
  };
  using List = std::unique_ptr<curl_slist, Release>;

  template <class Value>
  void set(CURLoption option, Value value);
  void set_text(CURLoption option, const std::string& text);
  void set_route();
  void set_tls();
  void set_content();
  void set_headers();
  void set_callbacks();
  void append(List& list, const std::string& line);

  void run();
  [[nodiscard]] CURLcode wait_for_result();
  [[nodiscard]] std::string explain(CURLcode result) const;

  // False ends the transfer. No exception may cross libcurl, so `run` throws it later.
  template <class Action>
  bool guarded(const Action& action) noexcept;
  bool receive(std::string_view data);

  const Request& request_;
  Response response_;
  bool has_had_enough_ = false;
  std::exception_ptr thrown_;
  std::array<char, CURL_ERROR_SIZE> detail_{};
  List headers_;
  List connect_to_;
  std::unique_ptr<std::FILE, Release> upload_;
  std::unique_ptr<CURLM, ReleaseMulti> multi_;
  std::unique_ptr<CURL, Release> easy_;
};

}  // namespace http
