#include "artifacts/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "artifacts/artifacts.hpp"
#include "artifacts/folder.hpp"
#include "http/http.hpp"
#include "http/url.hpp"
#include "jobspec/support/encoding.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace artifacts {
namespace {

constexpr auto nowhere = std::string::npos;

// An ending comes before any other that it ends with.
constexpr std::pair<std::string_view, Packing> packings[] = {
    {"tar", Packing::tar},
    {"tar.gz", Packing::tar},
    {"tgz", Packing::tar},
    {"tar.bz2", Packing::tar},
    {"tbz2", Packing::tar},
    {"tar.xz", Packing::tar},
    {"txz", Packing::tar},
    {"tar.zst", Packing::tar},
    {"tzst", Packing::tar},
    {"zip", Packing::zip},
    {"gz", Packing::compressed_file},
    {"bz2", Packing::compressed_file},
    {"xz", Packing::compressed_file},
    {"zst", Packing::compressed_file},
};

// The source's query and the block's options, which mean the same.
class Query {
 public:
  Query(std::string_view text, const jobspec::StringMap& options) {
    for (const std::string& pair : jobspec::split(text, "&")) {
      if (!pair.empty() && !options.contains(name_in(pair))) pairs_.push_back(pair);
    }
    for (const auto& [name, value] : options) {
      pairs_.push_back(http::escape(name) + "=" + http::escape(value));
    }
  }

  std::string take(std::string_view name) {
    const auto found = std::ranges::find(pairs_, name, name_in);
    if (found == pairs_.end()) return "";
    const std::size_t equals = found->find('=');
    std::string value = equals == nowhere ? "" : http::unescape(found->substr(equals + 1));
    pairs_.erase(found);
    return value;
  }

  // What is left is as it was written, which matters to a signed URL.
  [[nodiscard]] std::string text() const { return jobspec::join(pairs_, "&"); }
  [[nodiscard]] std::string first_name() const { return pairs_.empty() ? "" : name_in(pairs_[0]); }

 private:
  static std::string name_in(const std::string& pair) {
    return http::unescape(pair.substr(0, pair.find('=')));
  }

  jobspec::Strings pairs_;
};

// Removes a prefix such as "git::", and gives its name.
std::string take_forced_kind(std::string& address) {
  const std::size_t end = address.find_first_of(":/@[");
  if (end == nowhere || address.compare(end, 2, "::") != 0) return "";
  std::string kind = address.substr(0, end);
  address.erase(0, end + 2);
  return kind;
}

std::string take_subfolder(std::string& address) {
  const std::size_t scheme_end = address.find("://");
  const std::size_t mark = address.find("//", scheme_end == nowhere ? 0 : scheme_end + 3);
  if (mark == nowhere) return "";
  std::string subfolder = http::unescape(address.substr(mark + 2));
  address.erase(mark);
  return subfolder;
}

// As in git@example.com:team/project.git
bool is_scp_style(std::string_view address) {
  const std::size_t colon = address.find(':');
  return colon != nowhere && address.find('@') < colon && address.find('/') > colon &&
         !address.starts_with('-');
}

// Turns github.com/team/project/folder into a URL and a subfolder.
bool expand_forge_address(Source& source) {
  const jobspec::Strings parts = jobspec::split(source.url, "/");
  if (parts[0] != "github.com" && parts[0] != "gitlab.com" && parts[0] != "bitbucket.org") {
    return false;
  }
  if (parts.size() < 3) throw Permanent(fmt::format("expected {}/OWNER/PROJECT", parts[0]));
  // GitLab nests groups, so there only "//" can tell where the project's name ends.
  const std::size_t size = parts[0] == "gitlab.com" ? parts.size() : 3;
  source.url = "https://" + jobspec::join(std::span(parts).first(size), "/");
  if (!source.url.ends_with(".git")) source.url += ".git";
  source.subfolder =
      os::join_path(jobspec::join(std::span(parts).subspan(size), "/"), source.subfolder);
  return true;
}

std::string detect_kind(Source& source) {
  const std::string scheme = http::split_url(source.url).scheme;
  if (!scheme.empty()) return scheme == "ssh" ? "git" : scheme;
  if (is_scp_style(source.url) || expand_forge_address(source)) return "git";
  if (source.url.find(".amazonaws.com/") != nowhere) return "s3";
  return source.url.find("googleapis.com/") != nowhere ? "gcs" : "file";
}

void read_git_options(Source& source, Query& query) {
  const std::string scheme = http::split_url(source.url).scheme;
  if (scheme != "https" && scheme != "http" && scheme != "ssh" && scheme != "git" &&
      scheme != "file" && !source.url.starts_with('/') && !is_scp_style(source.url)) {
    throw Permanent("a git source must be a URL, an absolute path or USER@HOST:PATH");
  }
  source.ref = query.take("ref");
  if (source.ref.starts_with('-')) throw Permanent("\"ref\" cannot start with \"-\"");
  if (const std::string depth = query.take("depth"); !depth.empty()) {
    source.depth = jobspec::parse_integer(depth).value_or(-1);
    if (source.depth < 0) throw Permanent("\"depth\" must be a count of commits");
  }
  const auto key = jobspec::base64_decode(query.take("sshkey"));
  if (!key) throw Permanent("\"sshkey\" must be in base64");
  source.ssh_key = *key;
  if (const std::string name = query.first_name(); !name.empty()) {
    throw Permanent(fmt::format("git takes the options ref, depth and sshkey, but not \"{}\"",
                                jobspec::printable(name)));
  }
  if (source.mode == Mode::file && source.subfolder.empty()) {
    source.subfolder = os::file_name(source.url);
    source.url = os::parent_path(source.url);
  }
}

Packing packing_of(const std::string& option, std::string_view file_name) {
  if (option == "false" || option == "0") return Packing::none;
  const bool guesses = option.empty() || option == "true" || option == "1";
  for (const auto& [ending, packing] : packings) {
    if (guesses ? file_name.ends_with(fmt::format(".{}", ending)) : option == ending) {
      return packing;
    }
  }
  if (guesses) return Packing::none;
  throw Permanent("\"archive\" must be false, or an ending such as tar.gz or zip");
}

void check_download_fits(const Source& source) {
  if (source.packing == Packing::tar || source.packing == Packing::zip) return;
  if (source.mode == Mode::dir || !source.subfolder.empty()) {
    throw Permanent("only an archive or a git repository can give a folder");
  }
  const std::string& name = source.file_name;
  if (name.empty() || name == "." || name == ".." || name.find('/') != nowhere) {
    throw Permanent("the source has no file name: set the \"filename\" option, or mode = \"file\"");
  }
}

void read_http_options(Source& source, Query& query) {
  const http::Url url = http::split_url(source.url);
  if ((url.scheme != "http" && url.scheme != "https") || url.host.empty()) {
    throw Permanent("expected a URL such as https://HOST/PATH");
  }
  source.file_name = http::unescape(os::file_name(url.path));
  source.packing = packing_of(query.take("archive"), source.file_name);
  if (source.packing == Packing::compressed_file) {
    source.file_name = source.file_name.substr(0, source.file_name.rfind('.'));
  }
  if (const std::string name = query.take("filename"); !name.empty()) source.file_name = name;
  if (source.mode == Mode::file) source.file_name = "file";  // The destination names it.

  const std::string checksum(jobspec::trim(query.take("checksum")));
  if (checksum.starts_with("file:")) {
    source.checksum_list_url = checksum.substr(checksum.find(':') + 1);
  } else if (!checksum.empty()) {
    source.checksum = read_checksum(checksum);
  }
  source.url = jobspec::replace_all(source.url, " ", "%20");
  if (const std::string rest = query.text(); !rest.empty()) source.url += "?" + rest;
  check_download_fits(source);
}

void check_headers(const jobspec::StringMap& headers) {
  for (const auto& [name, value] : headers) {
    if ((name + value).find_first_of("\r\n") == nowhere) continue;
    throw Permanent(fmt::format("header \"{}\" holds a line break", jobspec::printable(name)));
  }
}

void require_supported(const std::string& kind) {
  if (kind == "git" || kind == "http" || kind == "https") return;
  throw Permanent(fmt::format("{} sources are not supported: use http, https or git",
                              jobspec::printable(kind)));
}

}  // namespace

void check_kind(std::string start) {
  std::string kind = take_forced_kind(start);
  if (kind.empty()) kind = http::split_url(start).scheme;
  if (!kind.empty() && kind != "ssh") require_supported(kind);
}

Source read_source(const jobspec::Artifact& artifact) {
  const std::string text = artifact.source.substr(0, artifact.source.find('#'));
  const std::size_t question = std::min(text.find('?'), text.size());
  Query query(text.substr(std::min(question + 1, text.size())), artifact.options);
  Source source{.mode = artifact.mode == "file"  ? Mode::file
                        : artifact.mode == "dir" ? Mode::dir
                                                 : Mode::any,
                .url = text.substr(0, question),
                .headers = artifact.headers,
                .insecure = artifact.insecure};
  check_headers(source.headers);
  const std::string forced = take_forced_kind(source.url);
  source.subfolder = take_subfolder(source.url);
  const std::string detected = detect_kind(source);
  const std::string& kind = forced.empty() ? detected : forced;

  require_supported(kind);
  source.is_git = kind == "git";
  if (source.is_git) {
    read_git_options(source, query);
  } else {
    read_http_options(source, query);
  }
  source.subfolder = jobspec::join(steps_within(source.subfolder), "/");
  return source;
}

}  // namespace artifacts
