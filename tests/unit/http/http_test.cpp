#include "http/http.hpp"

#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>

#include "test_server.hpp"

namespace {

std::string echo(const std::string& request) { return TestServer::reply(request); }

TestServer::Handler always(const std::string& response) {
  return [response](const std::string&) { return response; };
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::string scratch_path(const std::string& name) {
  return "/tmp/runner-http-test-" + std::to_string(getpid()) + "-" + name;
}

constexpr const char* endless_stream =
    "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nfirst\r\n";

}  // namespace

TEST_CASE("a request carries its method, headers and body over a unix socket") {
  const std::string path = scratch_path("socket");
  const TestServer server(echo, path);
  const http::Response response = http::send({.method = "POST",
                                              .url = "http://docker/a?b=c",
                                              .unix_socket = path,
                                              .headers = {{"X-One", "1"}},
                                              .body = "hello"});
  std::remove(path.c_str());
  CHECK(response.ok());
  CHECK(response.header("connection") == "close");
  CHECK(response.body.starts_with("POST /a?b=c HTTP/1.1\r\n"));
  CHECK(has(response.body, "X-One: 1\r\n"));
  CHECK_FALSE(has(response.body, "Content-Type"));
  CHECK(response.body.ends_with("\r\n\r\nhello"));
}

TEST_CASE("a file is uploaded as the body") {
  const std::string path = scratch_path("upload");
  std::FILE* file = std::fopen(path.c_str(), "w");
  std::fputs("contents", file);
  std::fclose(file);
  const TestServer server(echo);
  const http::Request request{.method = "POST", .url = server.url("/"), .upload_file = path};
  const std::string seen = http::send(request).body;
  std::remove(path.c_str());
  CHECK(seen.starts_with("POST /"));
  CHECK(seen.ends_with("contents"));
  CHECK_THROWS_WITH((void)http::send(request), doctest::Contains("No such file"));
}

TEST_CASE("redirects are followed only when asked, and only to http") {
  const TestServer server([](const std::string& request) {
    if (has(request, "/old")) return TestServer::reply("moved", "302 Found\r\nLocation: /new");
    if (has(request, "/file")) return TestServer::reply("", "302 Found\r\nLocation: file:///none");
    return TestServer::reply("new");
  });
  CHECK(http::send({.url = server.url("/old")}).status == 302);
  const http::Response followed = http::send({.url = server.url("/old"), .follow_redirects = true});
  CHECK(followed.body == "new");
  CHECK(followed.header("Location") == "");
  CHECK_THROWS_WITH((void)http::send({.url = server.url("/file"), .follow_redirects = true}),
                    doctest::Contains("Protocol \"file\""));
}

TEST_CASE("loopback never goes through a proxy") {
  const TestServer proxy(always(TestServer::reply("proxy")));
  const TestServer server(always(TestServer::reply("direct")));
  setenv("http_proxy", proxy.url("").c_str(), 1);
  CHECK(http::send({.url = server.url("/")}).body == "direct");
  CHECK(http::send({.url = server.url("/"), .use_proxy = true}).body == "direct");
  CHECK(http::send({.url = "http://files.invalid/", .use_proxy = true}).body == "proxy");
  unsetenv("http_proxy");
}

TEST_CASE("a failure says what, on what and why, and shows no secret") {
  CHECK_THROWS_WITH_AS(
      (void)http::send({.url = "http://me:pw@docker/x?token=1", .unix_socket = "/no/such"}),
      "GET http://docker/x on /no/such: cannot connect: No such file or directory", http::Error);
}

TEST_CASE("a header cannot smuggle another") {
  const TestServer server(echo);
  CHECK_THROWS_WITH((void)http::send({.url = server.url("/"), .headers = {{"A", "1\r\nB: 2"}}}),
                    doctest::Contains("header \"A\" has a line break"));
}

TEST_CASE("a body past its bound is an error") {
  const TestServer server(always(TestServer::reply("12345")));
  CHECK(http::send({.url = server.url("/"), .max_body_bytes = 5}).body == "12345");
  CHECK_THROWS_AS((void)http::send({.url = server.url("/"), .max_body_bytes = 4}), http::Error);
}

TEST_CASE("an endless stream ends") {
  const TestServer server(always(endless_stream));
  http::Request request{.url = server.url("/")};

  SUBCASE("when the sink has had enough") {
    std::string seen;
    request.on_data = [&](const http::Response& head, std::string_view data) {
      seen = std::to_string(head.status) + std::string(data);
      return false;
    };
    CHECK(http::send(request).body == "");
    CHECK(seen == "200first");
  }
  SUBCASE("with what the sink throws") {
    request.on_data = [](const auto&, auto) -> bool { throw std::logic_error("mine"); };
    CHECK_THROWS_AS((void)http::send(request), std::logic_error);
  }
  SUBCASE("when it is cancelled") {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    request.cancel_fd = ends[0];
    request.on_data = [&](const auto&, auto) { return close(ends[1]) == 0; };
    CHECK_THROWS_AS((void)http::send(request), http::Cancelled);
    close(ends[0]);
  }
  SUBCASE("at its timeout") {
    request.timeout = std::chrono::milliseconds(20);
    CHECK_THROWS_WITH_AS((void)http::send(request), doctest::Contains("timed out"), http::Error);
  }
}

TEST_CASE("an upgrade hands over the bytes that follow the head") {
  const TestServer server(always("HTTP/1.1 101 UPGRADED\r\nUpgrade: tcp\r\n\r\nraw"));
  const http::Upgrade raw = http::upgrade({.method = "POST", .url = server.url("/attach")});
  std::string first(3, ' ');
  CHECK(raw.response.status == 101);
  CHECK(read(raw.socket, first.data(), first.size()) == 3);
  CHECK(first == "raw");
  close(raw.socket);
}

TEST_CASE("a refused upgrade gives the reason and no socket") {
  const TestServer server(always(TestServer::reply("no such container", "404 Not Found")));
  const http::Upgrade raw = http::upgrade({.method = "POST", .url = server.url("/attach")});
  CHECK(raw.response.body == "no such container");
  CHECK(raw.socket == -1);
}

TEST_CASE("escaping keeps text as one part of a URL") {
  CHECK(http::escape("a b/c&d=é~") == "a%20b%2Fc%26d%3D%C3%A9~");
  CHECK(http::unescape("a%20b%2fc%zz%4") == "a b/c%zz%4");
}
