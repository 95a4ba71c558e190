#include "artifacts/download.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "artifacts/folder.hpp"
#include "artifacts/progress.hpp"
#include "http/http.hpp"
#include "http/url.hpp"
#include "jobspec/support/encoding.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace artifacts {
namespace {

constexpr std::chrono::minutes longest_silence{2};

// libcurl reads these from the process's environment, and Go's spellings only in part.
void adopt_proxies(const Context& context) {
  constexpr std::pair<const char*, const char*> spellings[] = {{"http_proxy", "HTTP_PROXY"},
                                                               {"https_proxy", "HTTPS_PROXY"},
                                                               {"all_proxy", "ALL_PROXY"},
                                                               {"no_proxy", "NO_PROXY"}};
  for (const auto& [lower, upper] : spellings) {
    std::string value = os::value_in(context.environment, lower);
    if (value.empty()) value = os::value_in(context.environment, upper);
    unsetenv(upper);
    unsetenv(lower);
    if (!value.empty()) setenv(lower, value.c_str(), 1);
  }
}

http::Request request_for(const std::string& url, const Source& source, const Context& context) {
  http::Request request{.url = url,
                        .stall_timeout = longest_silence,
                        .follow_redirects = true,
                        .use_proxy = true,
                        .tls = {.insecure = source.insecure,
                                .ca_file = os::value_in(context.environment, "SSL_CERT_FILE"),
                                .ca_path = os::value_in(context.environment, "SSL_CERT_DIR")}};
  // Headers are often credentials, and the list of checksums may lie with somebody else.
  if (http::is_same_server(http::split_url(source.url), http::split_url(url))) {
    for (const auto& [name, value] : source.headers) request.headers.push_back({name, value});
  }
  return request;
}

std::optional<Checksum> wanted_checksum(const Source& source, const Context& context) {
  if (source.checksum_list_url.empty()) return source.checksum;
  const auto list = http::send(request_for(source.checksum_list_url, source, context));
  if (!list.ok()) {
    throw std::runtime_error(fmt::format("bad response code for {}: {}",
                                         http::without_secrets(source.checksum_list_url),
                                         list.status));
  }
  return find_checksum(list.body, http::unescape(os::file_name(http::split_url(source.url).path)));
}

void check_checksum(const Checksum& wanted, const std::string& got) {
  if (got == wanted.bytes) return;
  throw std::runtime_error(fmt::format("checksums did not match: expected {}, got {}",
                                       jobspec::hex_encode(wanted.bytes),
                                       jobspec::hex_encode(got)));
}

std::string describe_download(const http::Progress& state) {
  return "Downloaded " + mebibytes(state.received) +
         (state.total ? " of " + mebibytes(*state.total) : "");
}

}  // namespace

void download(const Source& source, const std::string& path, const Context& context) {
  adopt_proxies(context);
  const std::optional<Checksum> wanted = wanted_checksum(source, context);
  std::optional<jobspec::Digest> digest;
  if (wanted) digest.emplace(wanted->algorithm);
  const os::Fd file = Folder(os::parent_path(path)).make_file(os::file_name(path), 0644);
  std::uint64_t size = 0;
  Progress progress(context);

  http::Request request = request_for(source.url, source, context);
  request.on_data = [&](const http::Response& head, std::string_view data) {
    if (!head.ok()) return false;
    size += data.size();
    if (size > context.limits.bytes) {
      throw Permanent("it is over " + mebibytes(context.limits.bytes));
    }
    if (!os::write_all(file.get(), data)) os::throw_errno("cannot write the download");
    if (digest) digest->update(data);
    return true;
  };
  request.on_progress = [&](const http::Progress& state) {
    progress.tell([&] { return describe_download(state); });
  };
  const http::Response response = http::send(request);
  if (!response.ok()) {
    throw std::runtime_error(fmt::format("bad response code: {}", response.status));
  }
  if (wanted && digest) check_checksum(*wanted, digest->finish());
}

}  // namespace artifacts
