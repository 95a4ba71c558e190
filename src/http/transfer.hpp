#pragma once

#include <array>
#include <cstdio>
#include <exception>
#include <memory>

#include "http/curl.hpp"
#include "http/http.hpp"

namespace http {

// One request in libcurl's hands, with no redirects. Use it once.
class Transfer {
 public:
  explicit Transfer(const Request& request);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer();

  [[nodiscard]] Response exchange();

  // Connects and sends nothing.
  [[nodiscard]] os::Fd connect();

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
  bool wants_more_ = true;
  std::exception_ptr thrown_;
  std::array<char, CURL_ERROR_SIZE> detail_{};
  List headers_;
  List connect_to_;
  std::unique_ptr<std::FILE, Release> upload_;
  std::unique_ptr<CURLM, ReleaseMulti> multi_;
  std::unique_ptr<CURL, Release> easy_;
};

}  // namespace http
