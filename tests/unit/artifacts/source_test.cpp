#include "artifacts/source.hpp"

#include <doctest/doctest.h>

#include "artifacts/artifacts.hpp"

namespace {

using artifacts::Packing;
using artifacts::read_source;

std::string refusal(const jobspec::Artifact& artifact) {
  const std::string why = artifacts::why_unsupported(artifact).value_or(": accepted");
  return why.substr(why.find(": ") + 2);
}

}  // namespace

TEST_CASE("options come from the query or the block, and the rest goes to the server untouched") {
  const auto source = read_source({.source = "https://h.test/a.bin?sig=a%2Fb+c&archive=zip&v=1",
                                   .options = {{"v", "2 3"}, {"filename", "b"}}});
  CHECK(source.url == "https://h.test/a.bin?sig=a%2Fb+c&v=2%203");
  CHECK(source.packing == Packing::zip);
  CHECK(source.file_name == "b");
}

TEST_CASE("the ending tells how a download is packed") {
  CHECK(read_source({.source = "http://h.test/a.tar.gz?x=1"}).packing == Packing::tar);
  CHECK(read_source({.source = "http://h.test/a.gz"}).packing == Packing::compressed_file);
  CHECK(read_source({.source = "http://h.test/agz"}).packing == Packing::none);
  CHECK(read_source({.source = "http://h.test/a.zip?archive=false"}).packing == Packing::none);
}

TEST_CASE("git sources are recognised in each of their forms") {
  const auto reading = [](const std::string& text) {
    const auto source = read_source({.source = text});
    return (source.is_git ? "git " : "http ") + source.url + " " + source.subfolder;
  };
  CHECK(reading("git::https://h.test/r.git//a/b?ref=v1") == "git https://h.test/r.git a/b");
  CHECK(reading("github.com/o/r/a") == "git https://github.com/o/r.git a");
  CHECK(reading("git::github.com/o/r.git//a") == "git https://github.com/o/r.git a");
  CHECK(reading("gitlab.com/o/g/r//a") == "git https://gitlab.com/o/g/r.git a");
  CHECK(reading("git@h.test:o/r.git//a") == "git git@h.test:o/r.git a");
  CHECK(reading("git::ssh://git@h.test:22/r") == "git ssh://git@h.test:22/r ");
  CHECK(reading("https://github.com/o/r/a.zip") == "http https://github.com/o/r/a.zip ");
  CHECK(reading("http://[::1]:80/a") == "http http://[::1]:80/a ");
}

TEST_CASE("what cannot work is refused without trying") {
  const std::string advice = " sources are not supported: use http, https or git";
  CHECK(refusal({.source = "s3::https://h.test/a"}) == "s3" + advice);
  CHECK(refusal({.source = "s3://b/${NOMAD_DC}"}) == "s3" + advice);
  CHECK(refusal({.source = "b.s3.amazonaws.com/a"}) == "s3" + advice);
  CHECK(refusal({.source = "hg::http://h.test/a"}) == "hg" + advice);
  CHECK(refusal({.source = "/some/file"}) == "file" + advice);
  CHECK(refusal({.source = "git::--version"}).starts_with("a git source must be"));
  CHECK(refusal({.source = "git::https://h.test/r?ref=-x"}).starts_with("\"ref\""));
  CHECK(refusal({.source = "git::https://h.test/r?depth=x"}).starts_with("\"depth\""));
  CHECK(refusal({.source = "git::https://h.test/r?reff=x"}).ends_with("not \"reff\""));
  CHECK(refusal({.source = "http://h.test/a?checksum=sha256:abcd"}).starts_with("a checksum"));
  CHECK(refusal({.source = "http://h.test/a?archive=rar"}).starts_with("\"archive\""));
  CHECK(refusal({.source = "http://h.test/"}).starts_with("the source has no file name"));
  CHECK(refusal({.source = "http://h.test/..%2Fa"}).starts_with("the source has no file name"));
  CHECK(refusal({.source = "http://h.test/a", .mode = "dir"}).starts_with("only an archive"));
  CHECK(refusal({.source = "http://h.test/a.zip//../b"}).ends_with("outside the destination"));
  CHECK(refusal({.source = "http://h.test/a", .headers = {{"A", "b\r\nC: d"}}}).ends_with("break"));
}

TEST_CASE("what depends on run-time names is not judged early") {
  CHECK(refusal({.source = "${NOMAD_META_url}"}) == "accepted");
  CHECK(refusal({.source = "http://h.test/a", .options = {{"checksum", "${meta.sum}"}}}) ==
        "accepted");
}
