#include "http/http.hpp"

#include <doctest/doctest.h>

#include <cstdlib>

#include "../scratch_folder.hpp"
#include "http/url.hpp"
#include "os/files.hpp"
#include "test_server.hpp"

namespace {

std::string echo(const std::string& request) { return TestServer::reply(request); }

TestServer::Handler always(const std::string& response) {
  return [response](const std::string&) { return response; };
}

std::string redirect(const std::string& status, const std::string& place) {
  return TestServer::reply("moved", status + " Moved\r\nLocation: " + place);
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

// libcurl speaks to a port, and runner's own code to a unix socket. They must behave alike.
enum class Route { port, socket };
template <Route route>
struct Peer {
  explicit Peer(TestServer::Handler handler) : server(std::move(handler), request.unix_socket) {
    if (route == Route::port) request.url = server.url("/a?b=c");
  }

  ScratchFolder folder;
  http::Request request{.url = "http://docker/a?b=c",
                        .unix_socket = route == Route::socket ? folder.path + "/socket" : ""};
  TestServer server;
};
using AtPort = Peer<Route::port>;
using AtSocket = Peer<Route::socket>;

constexpr const char* endless_stream =
    "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nfirst\r\n";

}  // namespace

TYPE_TO_STRING(AtPort);
TYPE_TO_STRING(AtSocket);

TEST_CASE_TEMPLATE("a request carries its method, headers and body", Server, AtPort, AtSocket) {
  Server peer(echo);
  peer.request.method = "POST";
  peer.request.headers = {{"X-One", "1"}};
  peer.request.body = "hello";
  const http::Response response = http::send(peer.request);
  CHECK(response.ok());
  CHECK(response.header("connection") == "close");
  CHECK(response.body.starts_with("POST /a?b=c HTTP/1.1\r\n"));
  CHECK(has(response.body, "X-One: 1\r\n"));
  CHECK_FALSE(has(response.body, "Content-Type"));
  CHECK(response.body.ends_with("\r\n\r\nhello"));
}

TEST_CASE_TEMPLATE("a file is uploaded as the body", Server, AtPort, AtSocket) {
  Server peer(echo);
  peer.request.method = "POST";
  peer.request.upload_file = peer.folder.path + "/upload";
  CHECK_THROWS_WITH((void)http::send(peer.request), doctest::Contains("No such file"));

  const std::string contents = std::string(1'000'000, 'x') + "end";
  os::write_file(peer.request.upload_file, contents);
  const std::string seen = http::send(peer.request).body;
  CHECK(seen.starts_with("POST /"));
  CHECK(seen.ends_with("\r\n\r\n" + contents));
}

TEST_CASE_TEMPLATE("a body ends where its head says, and never sooner", Server, AtPort, AtSocket) {
  const auto body_of = [](const std::string& answer) {
    return http::send(Server(always(answer + TestServer::hang_up)).request).body;
  };
  const std::string chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
  CHECK(body_of(chunked + "A;x=y\r\n0123456789\r\n2\r\n\r\n\r\n0\r\n\r\n") == "0123456789\r\n");
  CHECK(body_of("HTTP/1.0 200 OK\r\n\r\nto the end") == "to the end");
  CHECK(http::send(Server(always("HTTP/1.1 204 No Content\r\n\r\n")).request).status == 204);
  CHECK(http::send(Server(always("HTTP/1.1 304 Not Modified\r\n\r\n")).request).status == 304);

  for (const std::string& broken :
       {chunked + "2\r\nab\r\n", chunked + "5\r\nab", chunked + "zz\r\n", std::string(),
        std::string("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nab"),
        std::string("SSH-2.0\r\n")}) {
    CAPTURE(broken);
    CHECK_THROWS_AS(body_of(broken), http::Error);
  }
}

TEST_CASE("redirects are followed only when asked, and only to http") {
  const TestServer server([](const std::string& request) {
    if (has(request, "/old")) return redirect("302", "/new");
    if (has(request, "/file")) return redirect("302", "file:///none");
    return TestServer::reply("new");
  });
  CHECK(http::send({.url = server.url("/old")}).status == 302);
  const http::Response followed = http::send({.url = server.url("/old"), .follow_redirects = true});
  CHECK(followed.body == "new");
  CHECK(followed.header("Location") == "");
  CHECK_THROWS_WITH((void)http::send({.url = server.url("/file"), .follow_redirects = true}),
                    doctest::Contains("only http and https"));
}

TEST_CASE("a redirect to another server takes no headers or credentials along") {
  const TestServer other(echo);
  const TestServer server([&](const std::string& request) {
    if (has(request, "/away")) return redirect("302", other.url("/"));
    return has(request, "/near") ? redirect("302", "/here") : echo(request);
  });
  const auto seen_after = [&](const std::string& path) {
    return http::send({.url = server.url(path, "me:pw@"),
                       .headers = {{"Private-Token", "t"}},
                       .follow_redirects = true})
        .body;
  };
  CHECK(has(seen_after("/near"), "Private-Token: t"));
  CHECK(has(seen_after("/near"), "Authorization"));
  CHECK(seen_after("/away").starts_with("GET / "));
  CHECK_FALSE(has(seen_after("/away"), "Private-Token"));
  CHECK_FALSE(has(seen_after("/away"), "Authorization"));
}

TEST_CASE("only 307 and 308 repeat a method and its body") {
  const TestServer server([](const std::string& request) {
    return has(request, "/new") ? echo(request) : redirect(request.substr(6, 3), "/new");
  });
  for (const std::string status : {"301", "302", "303", "307", "308"}) {
    const std::string seen = http::send({.method = "POST",
                                         .url = server.url("/" + status),
                                         .body = "hello",
                                         .follow_redirects = true})
                                 .body;
    const bool repeats = status >= "307";
    CHECK(seen.starts_with(repeats ? "POST /new" : "GET /new"));
    CHECK(seen.ends_with("hello") == repeats);
  }
}

TEST_CASE("a sink hears nothing of a redirect, and a circle of them ends") {
  const TestServer server(always(redirect("302", "/again")));
  http::Request request{.url = server.url("/"), .follow_redirects = true};
  request.on_data = [](const auto&, auto) -> bool { throw std::logic_error("heard"); };
  CHECK_THROWS_WITH((void)http::send(request), doctest::Contains("more than 10 redirects"));
}

TEST_CASE("a location is read from where the request went") {
  const auto place = [](const char* location) {
    return http::resolve(http::split_url("https://me@a.test:8/b/c?q"), location).text();
  };
  CHECK(place("http://x.test/y?z#part") == "http://x.test/y?z");
  CHECK(place("//x.test/y") == "https://x.test/y");
  CHECK(place("/y?to=http://x.test") == "https://me@a.test:8/y?to=http://x.test");
  CHECK(place("/web/http://x.test") == "https://me@a.test:8/web/http://x.test");
  CHECK(place("my é%20") == "https://me@a.test:8/b/my%20%C3%A9%20");
  CHECK(place("?z") == "https://me@a.test:8/b/c?z");
}

TEST_CASE("a server is the same by scheme, host and port, or after a step up to https") {
  const auto is_same = [](const char* from, const char* to) {
    return http::is_same_server(http::split_url(from), http::split_url(to));
  };
  CHECK(is_same("https://a.test/x", "https://A.test:443/y"));
  CHECK(is_same("http://a.test", "https://a.test"));
  CHECK_FALSE(is_same("https://a.test", "http://a.test"));
  CHECK_FALSE(is_same("https://a.test", "https://a.test:8443"));
  CHECK_FALSE(is_same("https://a.test", "https://b.a.test"));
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
      "GET http://docker/x on /no/such: No such file or directory", http::Error);
}

TEST_CASE_TEMPLATE("a header cannot smuggle another", Server, AtPort, AtSocket) {
  Server peer(echo);
  peer.request.headers = {{"A", "1\r\nB: 2"}};
  CHECK_THROWS_WITH((void)http::send(peer.request),
                    doctest::Contains("header \"A\" has a line break"));
}

TEST_CASE_TEMPLATE("a body past its bound is an error", Server, AtPort, AtSocket) {
  Server peer(always(TestServer::reply("12345")));
  peer.request.max_body_bytes = 5;
  CHECK(http::send(peer.request).body == "12345");
  peer.request.max_body_bytes = 4;
  CHECK_THROWS_AS((void)http::send(peer.request), http::Error);
}

TEST_CASE_TEMPLATE("an endless stream ends", Server, AtPort, AtSocket) {
  Server peer(always(endless_stream));
  http::Request& request = peer.request;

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

TEST_CASE_TEMPLATE("an upgrade hands over the bytes after the head", Server, AtPort, AtSocket) {
  const Server peer(always("HTTP/1.1 101 UPGRADED\r\nUpgrade: tcp\r\n\r\nraw"));
  const http::Upgrade raw = http::upgrade(peer.request);
  std::string first(3, ' ');
  CHECK(raw.response.status == 101);
  CHECK(read(raw.socket.get(), first.data(), first.size()) == 3);
  CHECK(first == "raw");
}

TEST_CASE_TEMPLATE("a refused upgrade gives the reason and no socket", Server, AtPort, AtSocket) {
  const Server peer(always(TestServer::reply("no such container", "404 Not Found")));
  const http::Upgrade raw = http::upgrade(peer.request);
  CHECK(raw.response.body == "no such container");
  CHECK_FALSE(raw.socket);
}

TEST_CASE("escaping keeps text as one part of a URL") {
  CHECK(http::escape("a b/c&d=é~") == "a%20b%2Fc%26d%3D%C3%A9~");
  CHECK(http::unescape("a%20b%2fc%zz%4") == "a b/c%zz%4");
}
